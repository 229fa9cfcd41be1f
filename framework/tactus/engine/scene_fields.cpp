#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/scene_fields.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/state/declared_path.hpp>

namespace tactus::detail {

namespace {

/// What follows `root` in each of the paths that begin with it.
std::vector<std::string> RestsAfter(const std::string& root, const std::vector<std::string>& paths) {
    std::vector<std::string> rests;
    for (const std::string& path : paths) {
        if (LeadsTo(root, path)) rests.push_back(path.substr(root.size()));
    }
    return rests;
}

/// "[3]" of "[3].x"; all of it if it has no "]".
std::string_view UpToBracket(std::string_view path) {
    return path.substr(0, std::min(path.find(']'), path.size() - 1) + 1);
}

}  // namespace

TypeId SceneFields::TypeOf(const Stateful& node) {
    const auto known = std::ranges::find(types, &typeid(node), [](const auto& pair) { return pair.first; });
    if (known != types.end()) return known->second;
    return types.emplace_back(&typeid(node), schema.Add(FieldVisitor::DescribeFields(schema, node).type)).second;
}

Value SceneFields::ReadNode(const Stateful& node, const std::vector<std::string>& rests) {
    auto known = std::ranges::find_if(
        resolved, [&](const Resolved& one) { return one.type == &typeid(node) && one.rests == rests; });
    if (known == resolved.end()) {
        constexpr std::size_t mostKept = 256;
        if (resolved.size() == mostKept) resolved.clear();
        Selection selection{schema.Types(), TypeOf(node)};
        for (const std::string& rest : rests) selection.Add(rest);
        known = resolved.insert(resolved.end(), {&typeid(node), rests, std::move(selection)});
    }
    return known->selection.Read(node, bytes);
}

Value SceneFields::ReadObject(const Stateful& object, const std::vector<std::string>& rests) {
    Value fields = ReadNode(object, rests);
    if (fields.Find("id") != nullptr) return fields;
    fields.names.insert(fields.names.begin(), "id");
    fields.items.insert(fields.items.begin(), static_cast<const GameObject&>(object).Id());
    return fields;
}

Value SceneFields::ReadClass(const SceneManager& manager, const std::string& root,
                             const std::vector<std::string>& rests) {
    std::vector<const Stateful*> objects;
    FindNodes(manager, root, objects);
    std::set<std::size_t> chosen;
    std::vector<std::string> inObject;
    bool readsAll = false;
    for (const std::string& rest : rests) {
        const std::string_view bracket = UpToBracket(rest);
        inObject.push_back(rest.substr(bracket.size()));
        const auto index =
            bracket.size() > 2 ? ParseInteger<std::size_t>(bracket.substr(1, bracket.size() - 2)) : std::nullopt;
        readsAll = readsAll || !index;
        if (index && *index < objects.size()) chosen.insert(*index);
    }
    Value list = Value::List();
    if (readsAll) {
        for (const Stateful* object : objects) list.Append(ReadObject(*object, inObject));
    } else {
        for (const std::size_t index : chosen)
            list.Add(fmt::format("[{}]", index), ReadObject(*objects[index], inObject));
    }
    return list;
}

Value SceneFields::Read(const SceneManager& manager) {
    return manager.GetCurrentScene() != nullptr ? ReadNode(*manager.GetCurrentScene()) : Value::Object();
}

Value SceneFields::ReadObjects(const SceneManager& manager) {
    Value all = Value::Object();
    for (const std::string& key : manager.simulation->world.objects.Keys())
        all.Add(key, ReadClass(manager, "objects." + key, {""}));
    return all;
}

Value SceneFields::ReadServices(const SceneManager& manager) {
    Value all = Value::Object();
    manager.simulation->world.services.ForEachStateful(
        [&](const std::string& key, const Stateful& service) { all.Add(key, ReadNode(service)); });
    return all;
}

void SceneFields::AddObjects(Value& all, const SceneManager& manager, const std::vector<std::string>& paths) {
    for (const std::string& key : manager.simulation->world.objects.Keys()) {
        const std::string root = "objects." + key;
        if (const auto rests = RestsAfter(root, paths); !rests.empty()) all.Add(root, ReadClass(manager, root, rests));
    }
    std::vector<const Stateful*> found;
    for (const std::string& path : paths) {
        const std::string root{UpToBracket(path)};
        if (!root.starts_with("objects[") || !root.ends_with(']') || all.Find(root) != nullptr) continue;
        FindNodes(manager, root, found);
        if (!found.empty()) all.Add(root, ReadObject(*found.front(), RestsAfter(root, paths)));
    }
}

Value SceneFields::Read(const SceneManager& manager, const std::vector<std::string>& paths) {
    const Scene* const scene = manager.GetCurrentScene();
    if (paths.empty() || scene == nullptr) return Read(manager);
    std::vector<std::string> inScene;
    inScene.reserve(paths.size());
    for (const std::string& path : paths) inScene.push_back('.' + path);
    Value all = ReadNode(*scene, inScene);

    // A field of the scene's own wins over these.
    const auto isWanted = [&](std::string_view word) {
        return all.Find(word) == nullptr &&
               std::ranges::any_of(paths, [&](const auto& path) { return LeadsTo(word, path); });
    };
    if (isWanted("objects")) AddObjects(all, manager, paths);
    if (!isWanted("services")) return all;
    manager.simulation->world.services.ForEachStateful([&](const std::string& key, const Stateful& service) {
        const std::string root = "services." + key;
        if (const auto rests = RestsAfter(root, paths); !rests.empty()) all.Add(root, ReadNode(service, rests));
    });
    return all;
}

void SceneFields::FindNodes(const SceneManager& manager, std::string_view root, std::vector<const Stateful*>& nodes) {
    const World& world = manager.simulation->world;
    const std::string_view key = root.substr(root.find_first_of(".[") + 1);
    nodes.clear();
    if (root.starts_with("services.")) {
        world.services.ForEachStateful([&](const std::string& own, const Stateful& service) {
            if (own == key) nodes.push_back(&service);
        });
    } else if (root.starts_with("objects.")) {
        for (const auto& [id, object] : world.objects.Entries()) {
            if (object != nullptr && world.objects.KeyOf(*object) == key) nodes.push_back(object);
        }
    } else if (const auto id = ParseInteger<std::uint64_t>(key.substr(0, key.find(']')));
               id && world.objects.FindTable() != nullptr) {
        if (const GameObject* const object = world.objects.FindTable()->Find(*id)) nodes.push_back(object);
    }
}

void SceneFields::WithSample(const SceneManager& manager, std::string_view root,
                             const std::function<void(const Stateful&)>& use) {
    ObjectPools pools;
    if (const OwnedObject sample = manager.simulation->world.objects.MakeSample(root.substr(root.find('.') + 1), pools))
        use(*sample);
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

std::optional<TypeId> SceneFields::TypeOfClass(const SceneManager& manager, const std::string& key) {
    std::vector<const Stateful*> objects;
    FindNodes(manager, "objects." + key, objects);
    ObjectPools pools;
    const OwnedObject sample = objects.empty() ? manager.simulation->world.objects.MakeSample(key, pools) : nullptr;
    if (objects.empty() && !sample) return std::nullopt;
    const TypeId declared = TypeOf(sample ? *sample : *objects.front());
    Type object = schema.Types()[declared];
    object.members.push_back({"id", schema.Add({TypeKind::Unsigned, sizeof(std::uint64_t)})});
    return schema.Add({TypeKind::List, 0, {{"", schema.Add(std::move(object))}}});
}

std::vector<std::string> SceneFields::Corrections(const SceneManager& manager, const std::string& path) {
    const Scene* const scene = manager.GetCurrentScene();
    if (scene == nullptr) return {};
    const auto correct = [&](TypeId type, const std::string& root) {
        return CorrectPath(schema.Types(), type, root, std::string_view{path}.substr(root.size()));
    };
    const TypeId sceneType = TypeOf(*scene);
    for (const Member& member : schema.Types()[sceneType].members) {
        if (LeadsTo(member.name, path)) return correct(member.type, member.name);
    }
    for (const std::string& key : manager.simulation->world.objects.Keys()) {
        if (!LeadsTo("objects." + key, path)) continue;
        if (const std::optional<TypeId> type = TypeOfClass(manager, key)) return correct(*type, "objects." + key);
    }
    std::vector<std::string> corrections;
    manager.simulation->world.services.ForEachStateful([&](const std::string& key, const Stateful& service) {
        if (LeadsTo("services." + key, path)) corrections = correct(TypeOf(service), "services." + key);
    });
    return corrections;
}

}  // namespace tactus::detail
