#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/selection.hpp>
#include <tactus/state/value.hpp>

namespace tactus::detail {

/// Reads declared fields as values. Keep one to read often.
class SceneFields {
public:
    SceneFields() = default;
    SceneFields(const SceneFields&) = delete;
    SceneFields& operator=(const SceneFields&) = delete;
    /// Those of the current scene: an object, which is empty before the first load.
    Value Read(const SceneManager& manager);
    /// An object of only what these paths name, or the scene's fields if there are none. Its members are named as
    /// paths begin: "energy", "objects.bullet" (a list, oldest first), "objects[17]", "services.wallet".
    Value Read(const SceneManager& manager, const std::vector<std::string>& paths);
    /// How a path can begin, for a message about one that is wrong.
    std::vector<std::string> Roots(const SceneManager& manager);
    /// What CorrectPath gives for the declarations that the path begins in; none if there are no such declarations.
    std::vector<std::string> Corrections(const SceneManager& manager, const std::string& path);

    /// The nodes that "objects.bullet" (oldest first), "objects[17]" or "services.wallet" stands for.
    static void FindNodes(const SceneManager& manager, std::string_view root, std::vector<const Stateful*>& nodes);

    /// Gives `use` an object of the class "objects.bullet" that joins no scene, if the game has added that class.
    static void WithSample(const SceneManager& manager, std::string_view root,
                           const std::function<void(const Stateful&)>& use);
    /// By key, a list of the objects of each class, each with its "id" first.
    Value ReadObjects(const SceneManager& manager);
    /// By key.
    Value ReadServices(const SceneManager& manager);

private:
    /// What some paths name in the nodes of one class.
    struct Resolved {
        const std::type_info* type = nullptr;
        std::vector<std::string> rests;
        Selection selection;
    };

    TypeId TypeOf(const Stateful& node);
    /// That of the list "objects.KEY". Nothing for a class that was not added to the game, and has no object left.
    std::optional<TypeId> TypeOfClass(const SceneManager& manager, const std::string& key);
    /// `rests` are what is left of the paths after the node's name.
    Value ReadNode(const Stateful& node, const std::vector<std::string>& rests = {""});
    Value ReadObject(const Stateful& object, const std::vector<std::string>& rests = {""});
    Value ReadClass(const SceneManager& manager, const std::string& root, const std::vector<std::string>& rests);
    void AddObjects(Value& all, const SceneManager& manager, const std::vector<std::string>& paths);

    SchemaBuilder schema;
    std::vector<std::pair<const std::type_info*, TypeId>> types;
    std::vector<Resolved> resolved;
    ByteWriter bytes;
};

}  // namespace tactus::detail
