#pragma once

#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// True if `path` is `wanted`, or names something that holds it.
bool LeadsTo(std::string_view path, std::string_view wanted);

/// Reads declared fields as values. Keep one to read often.
class SceneFields {
public:
    /// Those of the current scene: an object, which is empty before the first load.
    Value Read(const SceneManager& manager);
    /// An object of only what these paths lead into, or the scene's fields if there are none. Its members are named as
    /// paths begin: "energy", "objects.bullet" (a list, oldest first), "objects[17]", "services.wallet".
    Value Read(const SceneManager& manager, const std::vector<std::string>& paths);
    /// How a path can begin, for a message about one that is wrong.
    std::vector<std::string> Roots(const SceneManager& manager);

    /// By key, a list of the objects of each class, each with its "id" first.
    Value ReadObjects(const SceneManager& manager);
    /// By key.
    Value ReadServices(const SceneManager& manager);

private:
    TypeId TypeOf(const Stateful& node);
    Value ReadWhole(const Stateful& node);
    Value ReadMember(const Stateful& node, std::size_t member);
    Value ReadObject(const GameObject& object);
    Value ReadClass(const Simulation& simulation, const std::string& key);
    void AddObjects(Value& root, const Simulation& simulation, const std::string& path);

    SchemaBuilder schema;
    std::vector<std::pair<const std::type_info*, TypeId>> types;
    ByteWriter bytes;
};

}  // namespace tactus::detail
