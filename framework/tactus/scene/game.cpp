#include <algorithm>
#include <cmath>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/scene/embedded_assets.hpp>
#include <tactus/scene/game.hpp>

namespace tactus {
namespace {

template <class Type>
void AddByKey(const char* sort, std::vector<Type>& types, Type type) {
    if (type.key.empty()) throw Error(fmt::format("every {} needs a key", sort));
    if (std::ranges::count(types, type.key, &Type::key) > 0) {
        throw Error(fmt::format("another {} already has the key {}", sort, detail::Excerpt(type.key)));
    }
    types.push_back(std::move(type));
}

template <class Type>
const Type& FindByKey(const char* sort, const std::vector<Type>& types, std::string_view key) {
    const auto found = std::ranges::find(types, key, &Type::key);
    if (found != types.end()) return *found;
    std::vector<std::string> keys(types.size());
    std::ranges::transform(types, keys.begin(), &Type::key);
    throw Error(detail::UnknownName(sort, key, keys));
}

bool LooksLikePath(std::string_view text) {
    constexpr std::size_t longest = 255;
    constexpr std::array endings{".txt", ".csv", ".tsv", ".json", ".map", ".tmx", ".xml", ".png", ".bin", ".dat"};
    const std::string lower = text.size() <= longest ? detail::Lower(text) : "";
    return lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_./") == std::string::npos &&
           std::ranges::any_of(endings, [&](const char* ending) { return lower.ends_with(ending); });
}

}  // namespace

Game::Game(std::string name)
    : name(std::move(name)),
      defaults(std::make_shared<Settings>(
          Settings{.rates = {{"Gameplay", Hz(60)}, {"UI", Hz(30)}, {"Background", Hz(10)}}})) {
    for (const auto& [asset, file, content] : detail::EmbeddedAssets())
        defaults->assets.try_emplace(std::string{asset}, std::string{content}, std::string{file});
}

void Game::Add(detail::SceneType scene) {
    if (scene.key.empty()) throw Error("a scene needs a key");
    if (std::ranges::any_of(scenes, [&](const auto& other) { return other->key == scene.key; })) {
        throw Error(fmt::format("there is already a scene with the key {}", detail::Excerpt(scene.key)));
    }
    scenes.push_back(std::make_shared<detail::SceneType>(std::move(scene)));
    classes = std::make_shared<const char>();
}

void Game::SetDefaultScene(std::string_view key) {
    const auto wanted = std::ranges::find(scenes, &FindScene(key), [](const auto& scene) { return scene.get(); });
    std::rotate(scenes.begin(), wanted, wanted + 1);
}

detail::SceneType& Game::ChangeScene(std::string_view key) {
    return **std::ranges::find(scenes, &FindScene(key), [](const auto& scene) { return scene.get(); });
}

void Game::DescribeScene(std::string_view key, std::string description, std::string title) {
    ChangeScene(key).title = std::move(title);
    ChangeScene(key).description = std::move(description);
}
void Game::KeepScene(std::string_view key) { ChangeScene(key).kept = true; }

void Game::Add(detail::ObjectType object) {
    if (const detail::ObjectType* same = FindObject(*object.type)) {
        throw Error(fmt::format("this class of object was already added, as {}", detail::Excerpt(same->key)));
    }
    AddByKey("object", objects, std::move(object));
    classes = std::make_shared<const char>();
}

void Game::Add(detail::ServiceType service) {
    AddByKey("service", services, std::move(service));
    classes = std::make_shared<const char>();
}

const detail::ObjectType& Game::FindObject(std::string_view key) const { return FindByKey("object", objects, key); }
const detail::ServiceType& Game::FindService(std::string_view key) const { return FindByKey("service", services, key); }

const detail::ObjectType* Game::FindObject(const std::type_info& type) const {
    const auto found = std::ranges::find_if(objects, [&](const auto& object) { return *object.type == type; });
    return found == objects.end() ? nullptr : &*found;
}

const detail::ServiceType* Game::FindService(const std::type_info& face, const std::type_info* type) const {
    const auto found = std::ranges::find_if(services, [&](const auto& service) {
        return *service.face == face && (type == nullptr || *service.type == *type);
    });
    return found == services.end() ? nullptr : &*found;
}

Settings& Game::ChangeDefaults() {
    if (defaults.use_count() > 1) defaults = std::make_shared<Settings>(*defaults);
    return *defaults;
}

void Game::AddAsset(std::string assetName, AssetFile content) {
    if (LooksLikePath(content.Content())) {
        throw Error(fmt::format(
            "AddAsset takes the content of {0}, and was given the name of a file, {1}; to embed that file, write "
            "tactus_add_game(... ASSETS {2}={3})",
            detail::Quote(assetName), detail::Quote(content.Content()), detail::Printable(assetName),
            content.Content()));
    }
    ChangeDefaults().assets.insert_or_assign(std::move(assetName), std::move(content));
}

void Game::AddControl(std::string controlName, double least, double most) {
    namespace limits = detail::limits;
    if (controlName.empty() || controlName.size() > limits::nameBytes)
        throw Error(fmt::format("a control's name must have from 1 to {} bytes", limits::nameBytes));
    if (std::ranges::count(controls, controlName, &detail::ControlRange::name) > 0)
        throw Error(fmt::format("there is already a control named {}", detail::Quote(controlName)));
    if (!std::isfinite(least) || !std::isfinite(most) || least > most)
        throw Error(fmt::format("the control {} needs two finite ends, the lower first", detail::Quote(controlName)));
    if (controls.size() == limits::controls)
        throw Error(fmt::format("a game can have at most {} controls", limits::controls));
    controls.push_back({std::move(controlName), least, most});
}

void Game::AddMessage(std::string messageName, std::string payload) {
    Event message = Event::Message(std::move(messageName), std::move(payload));
    detail::Validate(message);
    messages.push_back(std::move(message));
}

void Game::AddGoal(std::string goalName, std::vector<std::string> fromScenes) {
    if (goalName.empty() || goalName.size() > detail::limits::nameBytes)
        throw Error(fmt::format("a goal needs a name of 1 to {} bytes", detail::limits::nameBytes));
    if (std::ranges::count(goals, goalName, &Goal::name) > 0)
        throw Error("the game already has the goal " + detail::Quote(goalName));
    for (const std::string& scene : fromScenes) static_cast<void>(FindScene(scene));
    goals.push_back({std::move(goalName), std::move(fromScenes)});
}

void Game::SetPlayers(int least, int most, const std::vector<std::string>& fromScenes) {
    if (least < 0 || most < std::max(least, 1) || most > detail::limits::players) {
        throw Error(fmt::format("SetPlayers takes the least and then the most players, at most {}, and not {} and {}",
                                detail::limits::players, least, most));
    }
    for (const std::string& scene : fromScenes) players[FindScene(scene).key] = {least, most};
    if (fromScenes.empty()) players[""] = {least, most};
}

std::optional<PlayerRange> Game::Players(std::string_view scene) const {
    const auto own = players.contains(scene) ? players.find(scene) : players.find("");
    return own != players.end() ? std::optional{own->second} : std::nullopt;
}

void Game::AddSaveFile(std::string saveName) {
    if (saveName.empty() || saveName.starts_with('.') || saveName == "warning" ||
        detail::Lower(saveName).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
        throw Error(
            fmt::format("{} cannot name a save file; use letters, digits, '-', '_' and '.', and not \"warning\"",
                        detail::Excerpt(saveName)));
    }
    ChangeDefaults().assets.try_emplace(saveName);
    if (std::ranges::find(saveFiles, saveName) == saveFiles.end()) saveFiles.push_back(std::move(saveName));
}

void Game::SetRate(Clock clock, Rate rate) {
    if (clock == Clock::Gameplay) {
        ChangeDefaults().rates["Gameplay"] = rate;
    } else if (clock == Clock::UI) {
        ChangeDefaults().rates["UI"] = rate;
    } else if (clock == Clock::Background) {
        ChangeDefaults().rates["Background"] = rate;
    } else {
        throw Error("Game::SetRate takes Clock::Gameplay, Clock::UI or Clock::Background");
    }
}

std::vector<std::string> Game::SceneKeys() const {
    std::vector<std::string> keys;
    keys.reserve(scenes.size());
    for (const auto& scene : scenes) keys.push_back(scene->key);
    return keys;
}

const detail::SceneType& Game::FindScene(std::string_view key) const {
    for (const auto& scene : scenes) {
        if (scene->key == key) return *scene;
    }
    throw Error(detail::UnknownName("scene", key, SceneKeys()));
}

const detail::SceneType& Game::FindScene(const std::type_info& type) const {
    for (const auto& scene : scenes) {
        if (*scene->type == type) return *scene;
    }
    throw Error(fmt::format("class {} was not added with Game::AddScene; the scenes are: {}",
                            boost::core::demangle(type.name()), detail::Join(SceneKeys())));
}

}  // namespace tactus
