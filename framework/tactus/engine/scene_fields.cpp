#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/scene_fields.hpp>
#include <tactus/engine/simulation.hpp>

namespace tactus::detail {

bool LeadsTo(std::string_view path, std::string_view wanted) {
    return wanted.starts_with(path) &&
           (wanted.size() == path.size() || wanted[path.size()] == '.' || wanted[path.size()] == '[');
}

TypeId SceneFields::TypeOf(const Stateful& node) {
    const auto known = std::ranges::find(types, &typeid(node), [](const auto& pair) { return pair.first; });
    if (known != types.end()) return known->second;
    return types.emplace_back(&typeid(node), schema.Add(FieldVisitor::DescribeFields(schema, node).type)).second;
}

Value SceneFields::ReadWhole(const Stateful& node) {
    const TypeId type = TypeOf(node);
    bytes.Clear();
    FieldVisitor::WriteFields(bytes, node);
    ByteReader reader{bytes.Bytes()};
    return Decode(schema.Types(), type, reader);
}

Value SceneFields::ReadMember(const Stateful& node, std::size_t member) {
    const TypeId type = TypeOf(node);
    bytes.Clear();
    FieldVisitor::WriteOneField(bytes, node, member);
    ByteReader reader{bytes.Bytes()};
    return Decode(schema.Types(), schema.Types()[type].members[member].type, reader);
}

Value SceneFields::ReadObject(const GameObject& object) {
    Value fields = ReadWhole(object);
    if (fields.Find("id") != nullptr) return fields;
    fields.names.insert(fields.names.begin(), "id");
    fields.items.insert(fields.items.begin(), object.Id());
    return fields;
}

Value SceneFields::ReadClass(const Simulation& simulation, const std::string& key) {
    const ObjectStore& objects = simulation.world.objects;
    Value list = Value::List();
    for (const auto& [id, object] : objects.Entries()) {
        if (object != nullptr && objects.KeyOf(*object) == key) list.Append(ReadObject(*object));
    }
    return list;
}

Value SceneFields::Read(const SceneManager& manager) {
    return manager.GetCurrentScene() != nullptr ? ReadWhole(*manager.GetCurrentScene()) : Value::Object();
}

Value SceneFields::ReadObjects(const SceneManager& manager) {
    Value all = Value::Object();
    for (const std::string& key : manager.simulation->world.objects.Keys())
        all.Add(key, ReadClass(*manager.simulation, key));
    return all;
}

Value SceneFields::ReadServices(const SceneManager& manager) {
    Value all = Value::Object();
    manager.simulation->world.services.ForEachStateful(
        [&](const std::string& key, const Stateful& service) { all.Add(key, ReadWhole(service)); });
    return all;
}

void SceneFields::AddObjects(Value& root, const Simulation& simulation, const std::string& path) {
    const ObjectStore& objects = simulation.world.objects;
    for (const std::string& key : objects.Keys()) {
        const std::string name = "objects." + key;
        if (LeadsTo(name, path) && root.Find(name) == nullptr) root.Add(name, ReadClass(simulation, key));
    }
    constexpr std::string_view lead = "objects[";
    if (!path.starts_with(lead) || objects.FindTable() == nullptr) return;
    const auto id = ParseInteger<std::uint64_t>(path.substr(lead.size(), path.find(']') - lead.size()));
    const GameObject* const object = id ? objects.FindTable()->Find(*id) : nullptr;
    if (object == nullptr) return;
    if (const std::string name = fmt::format("objects[{}]", *id); root.Find(name) == nullptr)
        root.Add(name, ReadObject(*object));
}

Value SceneFields::Read(const SceneManager& manager, const std::vector<std::string>& paths) {
    const Scene* const scene = manager.GetCurrentScene();
    if (paths.empty() || scene == nullptr) return Read(manager);
    Value root = Value::Object();
    const TypeId type = TypeOf(*scene);
    for (std::size_t member = 0; member < schema.Types()[type].members.size(); ++member) {
        const std::string& name = schema.Types()[type].members[member].name;
        if (std::ranges::any_of(paths, [&](const std::string& path) { return LeadsTo(name, path); }))
            root.Add(name, ReadMember(*scene, member));
    }

    // A field of the scene's own wins over these.
    const bool hidesObjects = root.Find("objects") != nullptr, hidesServices = root.Find("services") != nullptr;
    for (const std::string& path : paths) {
        if (!hidesObjects && LeadsTo("objects", path)) AddObjects(root, *manager.simulation, path);
        if (hidesServices || !LeadsTo("services", path)) continue;
        manager.simulation->world.services.ForEachStateful([&](const std::string& key, const Stateful& service) {
            const std::string name = "services." + key;
            if (LeadsTo(name, path) && root.Find(name) == nullptr) root.Add(name, ReadWhole(service));
        });
    }
    return root;
}

std::vector<std::string> SceneFields::Roots(const SceneManager& manager) {
    std::vector<std::string> roots;
    if (const Scene* const scene = manager.GetCurrentScene()) {
        const TypeId type = TypeOf(*scene);
        for (const Member& member : schema.Types()[type].members) roots.push_back(member.name);
    }
    const World& world = manager.simulation->world;
    for (const std::string& key : world.objects.Keys()) roots.push_back("objects." + key);
    world.services.ForEachStateful(
        [&](const std::string& key, const Stateful& /*service*/) { roots.push_back("services." + key); });
    return roots;
}

}  // namespace tactus::detail
