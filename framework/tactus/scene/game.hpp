#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include <tactus/input/input_state.hpp>
#include <tactus/math/guard.hpp>
#include <tactus/scene/parallel.hpp>
#include <tactus/scene/scene.hpp>
#include <tactus/scene/settings.hpp>

namespace tactus {

namespace detail {

class Loops;
class ObjectStore;
class SceneStack;
class ServiceStore;
class Snapshots;
class Simulation;

/// Detects whether a class overrides Awake. If none does, a restore need not check what Awake changed.
struct AwakeFinder {
    template <class Class>
    static constexpr bool HasOwn() {
        constexpr bool hasNodes = requires {
            { &Class::Awake } -> std::same_as<void (GameNode::*)()>;
        };
        constexpr bool hasServices = requires {
            { &Class::Awake } -> std::same_as<void (Service::*)()>;
        };
        return !hasNodes && !hasServices;
    }
};

struct SceneType {
    std::string key;
    const std::type_info* type = nullptr;
    std::function<std::unique_ptr<Scene>()> make;
    LayoutGetter layoutOf = nullptr;
    bool hasAwake = false;
    std::string description{}, title{};
    bool kept = false;
};

struct ObjectType {
    std::string key;
    const std::type_info* type = nullptr;
    std::function<OwnedObject(ObjectPools&)> make;
    bool hasAwake = false;
};

struct ServiceType {
    std::string key;
    const std::type_info* type = nullptr;
    /// The interface that Resolve finds the service by.
    const std::type_info* face = nullptr;
    std::function<AnyService()> make;
    LayoutGetter layoutOf = nullptr;
    bool hasAwake = false;
};

}  // namespace detail

/// See Game::SetPlayers.
struct PlayerRange {
    int least = 1;
    int most = 1;
};

/// See Game::AddGoal.
struct Goal {
    std::string name;
    std::vector<std::string> fromScenes;
};

/// What all simulations of one game share: its scenes, assets and rates. It must outlive them, and stay as it is while
/// they run.
class Game {
public:
    explicit Game(std::string name);

    /// The first scene added is the default. Each load constructs the class anew from copies of `arguments`.
    template <class SceneClass, class... Arguments>
    void AddScene(std::string key, Arguments... arguments) {
        static_assert(std::derived_from<SceneClass, Scene>,
                      "A scene must derive publicly: `class Mine : public Scene`.");
        static_assert(!std::is_abstract_v<SceneClass>, "A scene must override Start: `void Start() override {}`.");
        if (compilerFault == nullptr) compilerFault = detail::FindCompilerFault<SceneClass>();
        Add(detail::SceneType{std::move(key), &typeid(SceneClass),
                              [... kept = std::move(arguments)] { return std::make_unique<SceneClass>(kept...); },
                              &detail::LayoutOf<SceneClass>, detail::AwakeFinder::HasOwn<SceneClass>()});
    }
    /// Moves the scene to the front, as if it had been added first.
    void SetDefaultScene(std::string_view key);
    /// One line for the `scenes` command and the page's list. The page calls the scene by its title, or else its key.
    void DescribeScene(std::string_view key, std::string description, std::string title = {});

    /// The scene is not destroyed when it ends, but kept for its next load: see Scene::Reset.
    void KeepScene(std::string_view key);

    /// Lets snapshots hold objects of this class. A restore constructs them from copies of `arguments`, then fills
    /// them.
    template <class Object, class... Arguments>
    void AddObject(std::string key, Arguments... arguments) {
        static_assert(std::is_base_of_v<GameObject, Object>, "AddObject takes a class that derives from GameObject.");
        static_assert(std::is_constructible_v<Object, const Arguments&...>,
                      "A restore must be able to construct this object: give it a default constructor, or give "
                      "AddObject arguments for one.");
        Add(detail::ObjectType{
            std::move(key), &typeid(Object),
            [... kept = std::move(arguments)](detail::ObjectPools& pools) { return pools.Make<Object>(kept...); },
            detail::AwakeFinder::HasOwn<Object>()});
    }
    /// Each simulation makes its own when `Resolve<Interface>()` first asks for it, and snapshots can hold it.
    template <class Class, class Interface = Class, class... Arguments>
    void AddService(std::string key, Arguments... arguments) {
        Add(detail::ServiceType{std::move(key), &typeid(Class), &typeid(Interface),
                                [... kept = std::move(arguments)] {
                                    return detail::AnyService::Of<Interface>(std::make_unique<Class>(kept...));
                                },
                                &detail::LayoutOf<Class>, detail::AwakeFinder::HasOwn<Class>()});
    }

    /// The content that `Asset(name)` gives unless the program supplies another. It is no path: to embed a file, list
    /// it among the ASSETS of `tactus_add_game`.
    void AddAsset(std::string assetName, AssetFile content);
    /// Makes `Emit(saveName, content)` a file that a later run gets back as `Asset(saveName)`, which is empty when
    /// there is none. `play` keeps it in the user's data folder; replays neither read nor write it. The name is the
    /// file's: letters, digits, '-', '_' and '.'.
    void AddSaveFile(std::string saveName);
    /// Declares a named number that a player sets with Event::Control, and that stays as set. It rests at 0, or at the
    /// nearer end.
    void AddControl(std::string controlName, double least, double most);
    /// A message that `check` may send at random.
    void AddMessage(std::string messageName, std::string payload = {});
    /// Declares a goal that nodes report with Sometimes, and that `explore` tries to reach. In a game of several
    /// unconnected parts, `fromScenes` lists the scenes from which a search should reach it; by default, from any.
    void AddGoal(std::string goalName, std::vector<std::string> fromScenes = {});
    /// How many players `serve` waits for, and how many it lets in, unless it is told otherwise. With `fromScenes`,
    /// this holds only for a game that starts in one of those.
    void SetPlayers(int least, int most, const std::vector<std::string>& fromScenes = {});
    /// For Gameplay, UI or Background, which start at 60, 30 and 10 Hz.
    void SetRate(Clock clock, Rate rate);
    /// Lends threads to the parallel loops of this game's simulations, or with null takes them back. No result depends
    /// on them. They must outlive their use, and take calls from any thread that runs a simulation.
    void UseWorkers(Workers* lent) { workers = lent; }

    /// Lets the game call sin, exp, pow and the rest of libm without failing `check`. Its recordings may then differ
    /// on another CPU, or with another C library.
    void AllowLibm() { allowsLibm = true; }
    /// Recordings keep it, so that one that differs can say that another version made it.
    void SetVersion(std::string newVersion) { version = std::move(newVersion); }

    [[nodiscard]] const std::string& Name() const { return name; }
    [[nodiscard]] const std::string& Version() const { return version; }
    [[nodiscard]] bool AllowsLibm() const { return allowsLibm; }
    /// In the order they were added.
    [[nodiscard]] std::vector<std::string> SceneKeys() const;
    [[nodiscard]] const std::string& SceneDescription(std::string_view key) const { return FindScene(key).description; }
    [[nodiscard]] const std::string& SceneTitle(std::string_view key) const { return FindScene(key).title; }
    [[nodiscard]] const std::vector<std::string>& SaveFiles() const { return saveFiles; }
    [[nodiscard]] const std::vector<detail::ControlRange>& Controls() const { return controls; }
    [[nodiscard]] const std::vector<Event>& Messages() const { return messages; }
    [[nodiscard]] const std::vector<Goal>& Goals() const { return goals; }
    /// What SetPlayers has said for a game that starts in this scene.
    [[nodiscard]] std::optional<PlayerRange> Players(std::string_view scene) const;
    /// The game's own assets and rates.
    [[nodiscard]] const Settings& Defaults() const { return *defaults; }

private:
    friend class GameNode;
    friend class SceneManager;
    friend class detail::Loops;
    friend class detail::ObjectStore;
    friend class detail::SceneStack;
    friend class detail::ServiceStore;
    friend class detail::Snapshots;
    friend class detail::Simulation;

    void Add(detail::SceneType scene);
    void Add(detail::ObjectType object);
    void Add(detail::ServiceType service);
    detail::SceneType& ChangeScene(std::string_view key);
    /// The lookups that return a reference throw if nothing matches, and list the known keys.
    [[nodiscard]] const detail::SceneType& FindScene(std::string_view key) const;
    [[nodiscard]] const detail::SceneType& FindScene(const std::type_info& type) const;
    [[nodiscard]] const detail::ObjectType& FindObject(std::string_view key) const;
    [[nodiscard]] const detail::ServiceType& FindService(std::string_view key) const;
    /// Null if the class was not added. With no `type`, FindService gives the first added for the interface.
    [[nodiscard]] const detail::ObjectType* FindObject(const std::type_info& type) const;
    [[nodiscard]] const detail::ServiceType* FindService(const std::type_info& face, const std::type_info* type) const;
    /// Simulations that already share the defaults keep the old ones.
    Settings& ChangeDefaults();

    std::string name;
    std::string version;
    /// What is wrong with the compiler flags of the code that added the scenes; null if nothing is.
    const char* compilerFault = nullptr;
    std::vector<std::shared_ptr<detail::SceneType>> scenes;
    std::vector<detail::ObjectType> objects;
    std::vector<detail::ServiceType> services;
    std::vector<std::string> saveFiles;
    std::vector<detail::ControlRange> controls;
    std::vector<Event> messages;
    std::vector<Goal> goals;
    /// By the scene's key; the empty key stands for all others.
    std::map<std::string, PlayerRange, std::less<>> players;
    std::shared_ptr<Settings> defaults;
    Workers* workers = nullptr;
    bool allowsLibm = false;
    /// Identifies the set of added classes: copies of a Game share it until one adds a class.
    std::shared_ptr<const char> classes = std::make_shared<const char>();
};

}  // namespace tactus
