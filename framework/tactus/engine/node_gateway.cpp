#include <utility>

#include <tactus/engine/node_gateway.hpp>

namespace tactus::detail {

ITimeService& NodeGateway::Time(const NodeRecord* owner) {
    // Clocks and holds belong to the node whose method makes them, whichever node's callback called that method.
    if (Readable().calls.IsInside() && owner != nullptr && !world.calls.GetGate().IsInLoop())
        world.calls.Caller().node = owner->id;
    return world.clocks.Service();
}

std::shared_ptr<const NodeId> NodeGateway::BlockInput(NodeId scene) {
    StackedScene* const stacked = world.scenes.Find(scene);
    // A service may keep a block after its scene has ended.
    if (stacked == nullptr) return std::make_shared<const NodeId>(scene);
    if (!stacked->blocks) stacked->blocks = std::make_shared<const NodeId>(scene);
    return stacked->blocks;
}

Rng& NodeGateway::Random(std::optional<std::string_view> name) {
    world.calls.GetGate().Admit();
    const Activity activity = world.calls.Doing();
    if (name) return world.random.Named(*name, activity == Activity::Update);
    if (activity == Activity::Update) return world.random.OfUpdate();
    return world.random.OfClock(
        Timeline::SlotOf(activity == Activity::Step ? world.clocks.GetTimeline().Stepping() : Clock::Gameplay));
}

bool NodeGateway::HasEnded(const GameNode& node) {
    const ObjectRecord& object = ObjectOf(static_cast<const GameObject&>(node));
    const bool isInStop = object.startingOrStopping && !object.started;
    return object.destroyed && !isInStop && rules::MachinesEndWithTheirOwner(world.calls.GetEdition());
}

void NodeGateway::AdmitChange(bool callsNodes) {
    if (callsNodes) world.calls.ExpectChangeable("the simulation");
    world.calls.GetGate().Admit();
}

void NodeGateway::Emit(std::string name, std::string value) {
    const Calls& calls = Checked().calls;
    const bool isSave = calls.IsInside() && std::ranges::count(world.game.SaveFiles(), name) > 0;
    if (isSave && !IsRestoring() && rules::SavesAreCurrent(calls.GetEdition()))
        world.supplies.SetSave(name, value, world.Now());
    world.watchers.Emit(std::move(name), std::move(value));
}

void NodeGateway::SetClock(GameNode& node, Clock clock) {
    const Timeline& timeline = Checked().clocks.GetTimeline();
    static_cast<void>(timeline.Get(clock));
    AdmitChange(true);
    const Clock before = std::exchange(NodeOf(node).clock, clock);
    if (before == clock || world.calls.GetGate().restoring) return;
    if (NodeOf(node).IsObject()) {
        auto& object = static_cast<GameObject&>(node);
        if (NodeInput::IsReading(object)) world.nodeInput.FollowClock(node, before, false);
        Relist(object, object.IsActive());
    } else if (!world.scenes.IsStarting(node)) {
        const bool runsInThisStep =
            &node == world.scenes.Top() && timeline.Stepping() == clock && world.calls.Callback() == "OnStep";
        world.nodeInput.FollowClock(node, before, runsInThisStep);
        // This makes the Stepper leave its inner loop, and look at the input again.
        if (world.calls.IsInside()) world.calls.SetDeferredWork(true);
    }
}

void NodeGateway::RunLoop(const Loop& loop) {
    // These two are made on first use, which must not be on several threads at once.
    Checked().objects.Table();
    if (world.clocks.GetTimeline().Stepping() != Clock{}) StepLength();
    world.loops.Run(loop, world.game, world.calls);
}

std::uint64_t NodeGateway::Spawn(const NodeRecord& parent, OwnedObject object) {
    Checked().objects.ExpectRoom();
    std::uint64_t id = 0;
    changer.ChangeNodes([&] { id = world.objects.Spawn(std::move(object), HomeOf(parent)); });
    return id;
}

void NodeGateway::Relist(GameObject& object, bool wasActive) {
    if (ObjectOf(object).destroyed) return;
    changer.ChangeNodes([&] {
        if (object.IsActive() != wasActive) world.objects.NoteActivity(object);
        world.objects.NoteChange(object);
    });
}

void NodeGateway::Destroy(GameObject& object) {
    World& parts = Checked();
    if (!ObjectOf(object).destroyed) changer.ChangeNodes([&] { parts.objects.Destroy(object); });
}

Scheduler& NodeGateway::Adopt(NodeRecord& owner, Job& job) {
    job.owner = owner.id;
    Scheduler& scheduler = SchedulerOf(owner);
    scheduler.Adopt(job, owner.jobs);
    return scheduler;
}

void NodeGateway::Schedule(NodeRecord& owner, Job& job, std::chrono::nanoseconds period, std::uint64_t firings) {
    AdmitChange(false);
    Adopt(owner, job).Repeat(job, period, firings);
}

void NodeGateway::StartCoroutine(NodeRecord& owner, Job& job) {
    AdmitChange(true);
    Adopt(owner, job);
    changer.ChangeNodes([&] {
        const NodeId outer = std::exchange(world.calls.Caller().node, owner.id);
        job.Run();
        world.calls.Caller().node = outer;
    });
}

}  // namespace tactus::detail
