#pragma once

#include <tactus/input/input_state.hpp>
#include <tactus/scene/stacked_scene.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

struct StoredObject {
    std::uint64_t id = 0;
    /// The digest of its key.
    std::uint64_t kind = 0;
    NodeId scene = 0;
    Clock clock;
    std::uint64_t inputHorizon = 0;
    int executionOrder = 0;
    int drawOrder = 0;
    bool active = true;
};
BOOST_DESCRIBE_STRUCT(StoredObject, (), (id, kind, scene, clock, inputHorizon, executionOrder, drawOrder, active))

struct ObjectsState {
    std::uint64_t made = 0;
    /// In order of id.
    std::vector<StoredObject> objects;
};
BOOST_DESCRIBE_STRUCT(ObjectsState, (), (made, objects))

/// Owns the objects of a simulation, and starts, orders and ends them.
class ObjectStore {
public:
    explicit ObjectStore(Simulation& simulation);
    ObjectStore(const ObjectStore&) = delete;
    ObjectStore& operator=(const ObjectStore&) = delete;
    ~ObjectStore();

    const std::shared_ptr<ObjectTable>& Table();
    [[nodiscard]] std::span<const ObjectTable::Entry> Entries() const;

    /// Returns its id.
    std::uint64_t Spawn(std::unique_ptr<GameObject> object, StackedScene& scene);
    void Destroy(GameObject& object);
    /// Its activity, clock or orders have changed.
    void NoteChange(GameObject& object);
    /// Keeps the place in the input of an object that has become inactive, or gives it back to one that is active
    /// again.
    void FollowActivity(GameObject& object);
    /// What an inactive object's tasks read is not kept for it.
    void NoteReading(GameObject& object);
    /// False until its Start has returned, while it is inactive, and once it is destroyed.
    [[nodiscard]] bool ReadsWithItsClock(const GameObject& object) const;
    [[nodiscard]] bool IsStopping(const GameNode& node) const { return &node == stopping; }
    /// Stops, starts and lists what is waiting, and whatever that leads to. No method of an object may be running.
    void Commit();

    void RunStep(SceneMembers& members, Clock clock);
    void RunUpdate(SceneMembers& members);
    /// Draws the scene and its objects.
    void Render(const StackedScene& scene, Canvas& canvas);

    void SetCovered(const StackedScene& scene, bool covered);
    /// Calls Stop on a scene's objects, oldest first, and cancels their tasks.
    void StopAll(const StackedScene& scene);
    /// Deletes a scene's objects, youngest first, without Stop.
    void DeleteAll(const StackedScene& scene);

    /// Changes with anything that Save writes, and is never the same for two different states of one store.
    [[nodiscard]] std::uint64_t Version() const { return version; }
    void Save(ObjectsState& state) const;
    void Pack(StatePacker& packer) const;
    /// Makes the stored objects exist, keeping those that do already if `reuse`. Their fields are yet to be read.
    /// `keys` has the key of each. Throws FormatError.
    void Load(const ObjectsState& state, std::span<const std::string_view> keys, bool reuse);
    /// After Load, once the timeline has its clocks.
    void ListAll();
    /// The objects are as they were at that version.
    void SetVersion(std::uint64_t earlier) { version = earlier; }
    void CancelTasks();
    /// True if any has an Awake of its own.
    bool WakeAll();
    /// Adds the places of inactive objects that have events waiting: those of Update, or those of the clocks.
    void SavePlaces(std::vector<StoredPlace>& stored, bool ofUpdate) const;
    /// Once the input is loaded. Gives the log those places that are not of inactive objects. Throws FormatError.
    void LoadPlaces(const std::vector<StoredPlace>& stored);

    /// "object 3 (enemy)".
    [[nodiscard]] std::string NameOf(const GameObject& object) const;
    /// Empty for a scene.
    [[nodiscard]] std::string NameOf(NodeId node) const;
    /// Why the objects could not be made again; empty if they could.
    [[nodiscard]] std::string Blocker() const;
    /// A sentence for each class that was spawned and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

private:
    /// A class of object.
    struct Kind {
        const std::type_info* type = nullptr;
        /// From Game::AddObject, or else the name in its TACTUS_STATE.
        std::string key;
        std::uint64_t digest = 0;
        bool registered = false;
        bool hasAwake = false;
        std::string omission;
    };

    std::uint32_t KindOf(const GameObject& object);
    GameObject& Join(std::unique_ptr<GameObject> object, std::uint64_t id, StackedScene& scene);
    /// Runs a callback of one object, and names it if it throws.
    void Call(GameObject& object, const char* name, void (GameNode::*callback)());
    template <class Visit>
    void ForEachListed(const ObjectList& list, Visit visit);

    /// How many lasting events the object has read on that clock, or in Update.
    [[nodiscard]] std::uint64_t CountRead(const GameObject& object, Clock clock) const;
    /// The step or Update that is running would still have called it.
    [[nodiscard]] bool AwaitsItsTurn(const GameObject& object, Clock clock) const;
    void SetIdle(GameObject& object, bool idle);
    void Unlist(GameObject& object);
    void List(GameObject& object);
    void Relist();
    void Remove(GameObject& object);
    void Delete(std::unique_ptr<GameObject> object);
    void Compact();
    void Touch() { version = ++versionsMade; }

    Simulation& simulation;
    std::shared_ptr<ObjectTable> table;
    std::size_t gaps = 0;
    std::uint64_t made = 0;
    std::uint64_t version = 0;
    std::uint64_t versionsMade = 0;
    std::vector<Kind> kinds;
    std::size_t idleCount = 0;
    /// The input's batch in which a list was last walked, and the object that the walk is at; null once it is over.
    std::uint64_t walkedBatch = 0;
    const GameObject* visited = nullptr;
    const GameNode* starting = nullptr;
    const GameNode* stopping = nullptr;

    /// By id, since an object may be destroyed while it waits.
    std::vector<std::uint64_t> toStart;
    std::vector<std::uint64_t> toList;
    std::vector<std::unique_ptr<GameObject>> toDelete;
    /// Kept for its memory.
    std::vector<const GameObject*> drawn;
};

}  // namespace tactus::detail
