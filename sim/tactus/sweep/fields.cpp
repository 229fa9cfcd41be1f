#include <algorithm>

#include <tactus/engine/scene_fields.hpp>
#include <tactus/replay/columns.hpp>
#include <tactus/sweep/fields.hpp>
#include <tactus/sweep/file.hpp>

namespace tactus::detail {
namespace {

SceneManager AtStart(const Game& game, const Settings& settings, const std::string& scene) {
    SceneManager manager{game, settings};
    try {
        manager.LoadScene(scene);
    } catch (const SimulationError&) {  // NOLINT(bugprone-empty-catch): a scene that failed still has its fields.
    }
    return manager;
}

void AddMemberPaths(std::vector<std::string>& paths, const Value& value, const std::string& path, bool withLists) {
    for (std::size_t item = 0; item < value.names.size(); ++item) {
        AddMemberPaths(paths, value.items[item], value.PathTo(item, path), withLists);
    }
    const bool isColumn = value.names.empty() && (withLists || value.shape == Value::Shape::Scalar);
    if (isColumn && std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
}

/// A list may be empty at the start, so past its first index the path need only be declared.
bool AddChosenPaths(std::vector<std::string>& paths, const SceneManager& manager, const std::string& path) {
    const Value state = SceneFields{}.Read(manager, {path});
    const Value* found = FindField(state, path);
    const std::string list = path.substr(0, path.find('['));
    if (found == nullptr && FindField(state, list) == nullptr && !path.starts_with("objects[")) return false;
    if (found == nullptr && !SceneFields{}.Corrections(manager, path).empty()) return false;
    AddMemberPaths(paths, found != nullptr ? *found : Value{}, path, true);
    return true;
}

}  // namespace

std::vector<std::string> ChooseSweepFields(const Game& game, const Settings& settings, const std::string& scene,
                                           const std::vector<std::string>& chosen) {
    const SceneManager start = AtStart(game, settings, scene);
    std::vector<std::string> paths;
    if (chosen.empty()) AddMemberPaths(paths, SceneFields{}.Read(start), "", false);
    for (const std::string& path : chosen) {
        const auto addFrom = [&](const std::string& other) {
            return other != scene && AddChosenPaths(paths, AtStart(game, settings, other), path);
        };
        if (AddChosenPaths(paths, start, path) || std::ranges::any_of(game.SceneKeys(), addFrom)) continue;
        ExpectDeclared(start, path);
        ExpectFields(start, {path});
    }
    return paths;
}

std::string SweepFieldCell(const Value& state, const std::string& path) {
    const std::optional<Value> value = GatherField(state, path);
    if (!value) return {};
    if (value->shape != Value::Shape::Scalar) return ToText(*value);
    if (const auto* text = std::get_if<std::string>(&value->scalar)) return SweepText(*text);
    return CsvCell(*value);
}

}  // namespace tactus::detail
