#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/engine/nodes.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

struct StoredObject {
    std::uint64_t id = 0;
    /// The digest of its class's key.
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
    ObjectStore(const Game& game, Calls& calls, Clocks& clocks, NodeInput& input, MemoryWatch& watch)
        : game(game), calls(calls), clocks(clocks), input(input), watch(watch) {}
    ObjectStore(const ObjectStore&) = delete;
    ObjectStore& operator=(const ObjectStore&) = delete;

    const std::shared_ptr<ObjectTable>& Table();
    /// Null until Table has created the table on first use.
    [[nodiscard]] const ObjectTable* FindTable() const { return table.get(); }
    [[nodiscard]] std::span<const ObjectTable::Entry> Entries() const;

    /// Throws if there are as many objects as there can be.
    void ExpectRoom() const;
    /// Spawning, destroying and changing an object are completed by Commit. Spawn returns the new id.
    std::uint64_t Spawn(OwnedObject object, StackedScene& scene);
    void Destroy(GameObject& object);
    /// The object's activity, clock or orders have changed.
    void NoteChange(GameObject& object);
    /// Call before NoteChange, if the change is to its activity.
    void NoteActivity(GameObject& object);
    /// Stops, starts and lists the objects that wait for it, and those that this leads to. No method of an object may
    /// be running.
    void Commit();
    /// The hook is given each destroyed object after its Stop, and before its destructor.
    void WatchEnds(std::function<void(const GameObject&)> hook) { onEnd = std::move(hook); }
    /// While the simulation has quit, no object starts.
    void SetQuit(bool hasQuit) { quit = hasQuit; }

    void RunStep(SceneMembers& members, Clock clock);
    void RunUpdate(SceneMembers& members);
    void VisitInDrawOrder(const StackedScene& scene, const std::function<void(const GameNode&)>& visit);

    void SetCovered(const StackedScene& scene, bool covered);
    /// Calls Stop on a scene's objects, oldest first, and cancels their tasks.
    void StopAll(const StackedScene& scene);
    /// Deletes a scene's objects, youngest first, without Stop.
    void DeleteAll(const StackedScene& scene);

    /// Numbers objects from 1 again. There must be none.
    void Restart();

    /// Grows with any change to what Save writes.
    [[nodiscard]] std::uint64_t Version() const { return version; }
    void Save(ObjectsState& state) const;
    void PackFields(StatePacker& packer) const;
    /// Makes the stored objects exist, keeping those that do already if `reuse`. Their fields are yet to be read.
    /// `keys` has the key of each, and `findScene` gives null for an id that no scene has. Throws FormatError.
    void Load(const ObjectsState& state, std::span<const std::string_view> keys, bool reuse,
              const std::function<StackedScene*(NodeId)>& findScene);
    /// Call after Load, once the timeline has its clocks.
    void ListAll();
    void CancelTasks();
    /// Calls Awake on each. False if none has an Awake of its own.
    bool WakeAll();

    [[nodiscard]] const std::string& KeyOf(const GameObject& object) const { return KindOf(object).key; }
    /// The keys of the classes that the game has added, and of any other class that was spawned.
    [[nodiscard]] std::vector<std::string> Keys() const;
    /// An object that joins no scene, made as a restore would make it, to learn what its class declares. Null if the
    /// game has added no class with that key.
    [[nodiscard]] OwnedObject MakeSample(std::string_view key, ObjectPools& pools) const;
    /// "object 3 (enemy)".
    [[nodiscard]] std::string NameOf(const GameObject& object) const;
    /// Empty for the id of a scene.
    [[nodiscard]] std::string NameOf(NodeId node) const;
    /// Why a restore could not make the objects again; empty if it could.
    [[nodiscard]] std::string Blocker() const;
    /// A sentence for each class that was spawned and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

private:
    struct Kind {
        const std::type_info* type = nullptr;
        ObjectDeleter deleter;
        /// From Game::AddObject, or else the name in its TACTUS_STATE.
        std::string key;
        std::uint64_t digest = 0;
        /// The class was added with Game::AddObject.
        bool registered = false;
        bool hasAwake = false;
        /// A warning if the class leaves TACTUS_STATE out; otherwise empty.
        std::string omission;
        const MemoryLayout* layout = nullptr;
        /// The constants of the layout's built fields, in an object that a restore has constructed.
        std::vector<std::uint64_t> constants{};
    };

    std::uint32_t FindKind(const OwnedObject& owned);
    /// For an object that has been taken out of the table.
    [[nodiscard]] OwnedObject Own(GameObject& object) const { return {&object, KindOf(object).deleter}; }
    [[nodiscard]] const Kind& KindOf(const GameObject& object) const { return kinds[ObjectOf(object).kind]; }
    GameObject& Join(OwnedObject object, std::uint64_t id, StackedScene& scene);
    /// Runs a callback of one object, and names the object if it throws.
    void Call(GameObject& object, const char* name, void (GameNode::*callback)());
    void Start(GameObject& object);
    void Stop(GameObject& object);
    void RunListed(ObjectList& list, ObjectLoop ObjectClass::* which);
    /// Lets FindAll find the object at this place of the table, or stops it.
    void SetFindable(const GameObject& object, std::size_t place, bool isFindable);
    void Regroup();
    static void Unlist(GameObject& object);
    void List(GameObject& object);
    void Relist();
    void Delete(OwnedObject object);
    /// Closes the gaps that destroyed objects have left in the table, once they are most of it.
    void Compact();
    void Touch() { ++version; }

    const Game& game;

    Calls& calls;
    Clocks& clocks;
    NodeInput& input;
    MemoryWatch& watch;
    std::shared_ptr<ObjectTable> table;
    std::size_t gaps = 0;
    std::uint64_t made = 0;
    std::uint64_t version = 0;

    bool quit = false;
    std::vector<Kind> kinds;
    std::function<void(const GameObject&)> onEnd;
    /// By id, since an object may be destroyed while it waits.
    std::vector<std::uint64_t> toStart;
    std::vector<std::uint64_t> toList;
    std::vector<OwnedObject> toDelete;
    /// Reused in each draw, to avoid allocating.
    std::vector<const GameObject*> drawn;
};

}  // namespace tactus::detail
