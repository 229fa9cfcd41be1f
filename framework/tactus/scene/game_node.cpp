#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/game_node.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus {

InputReader InputBlock::Input(int player) const {
    if (!scene) throw Error("this InputBlock blocks nothing; set it from BlockInput first");
    return simulation->input.ReaderFor(player, {*scene});
}

void StateAs<InputBlock>::Load(InputBlock& block, std::uint64_t scene, const LoadContext& context) {
    block = {};
    if (scene == 0 || context.simulation == nullptr) return;
    block.simulation = context.simulation;
    block.scene = context.simulation->scenes.BlockInput(scene);
}

namespace {

detail::Job& SetUpJob(const detail::JobRef& job, Clock clock, detail::JobGroup* group, detail::CallSite site) {
    job->clock = clock;
    job->group = group;
    job->origin = site;
    return *job;
}

}  // namespace

void GameNode::SetClock(Clock clock) {
    // A constructor may choose one of the clocks that always exist.
    if (tactusNode.home == nullptr && clock >= Clock::Gameplay && clock <= Clock::Background) {
        tactusNode.clock = clock;
        return;
    }
    detail::Simulation& simulation = ForChanging(tactusNode);
    static_cast<void>(simulation.GetTimeline().Get(clock));
    simulation.AdmitChange(true);
    const Clock before = std::exchange(tactusNode.clock, clock);
    if (before == clock || simulation.calls.GetGate().IsLoading()) return;
    if (tactusNode.IsObject()) {
        auto& object = static_cast<GameObject&>(*this);
        if (detail::NodeInput::IsReading(object)) simulation.nodeInput.FollowClock(*this, before, false);
        simulation.Relist(object, object.IsActive());
    } else if (!simulation.scenes.IsStarting(*this)) {
        const bool runsInThisStep = this == simulation.scenes.Top() && simulation.GetTimeline().Stepping() == clock &&
                                    simulation.calls.Callback() == "OnStep";
        simulation.nodeInput.FollowClock(*this, before, runsInThisStep);
        // This makes the Stepper leave its inner loop, and look at the input again.
        if (simulation.calls.IsInside()) simulation.calls.SetDeferredWork(true);
    }
}

ITimeService& GameNode::Time() {
    detail::Simulation& simulation = ForReading(tactusNode);
    // Clocks and holds belong to the node whose method makes them, whichever node's callback called that method.
    if (detail::Calls& calls = simulation.calls; calls.IsInside() && !calls.GetGate().IsInLoop())
        calls.Caller().node = tactusNode.id;
    return simulation.clocks.Service();
}

const ITimeService& GameNode::Time() const { return ForReading(tactusNode).clocks.Service(); }

double GameNode::TactusAskForDt() const { return Time().DeltaTime(GetClock()); }

std::chrono::nanoseconds GameNode::Elapsed() const {
    if (tactusNode.IsStepping()) return SimulationOf(tactusNode).clocks.GetTimeline().StepLength();
    return Duration{std::chrono::duration<double>{Dt()}}.Nanoseconds();
}

InputReader GameNode::Input(int player) const {
    detail::Simulation& simulation = ForReading(tactusNode);
    return simulation.nodeInput.ReaderFor(*this, player, !simulation.calls.GetGate().IsInLoop());
}

const std::vector<PlayerInfo>& GameNode::Players() const { return ForReading(tactusNode).input.GetRoster().Players(); }

InputBlock GameNode::BlockInput() {
    InputBlock block;
    block.simulation = &SimulationOf(tactusNode);
    block.simulation->AdmitChange(false);
    block.scene = block.simulation->scenes.BlockInput(tactusNode.home->id);
    return block;
}

ServiceRegistry& GameNode::Services() { return ForReading(tactusNode).services; }
const ServiceRegistry& GameNode::Services() const { return ForReading(tactusNode).services; }

Rng& GameNode::Random() {
    detail::Simulation& simulation = SimulationOf(tactusNode);
    simulation.AdmitChange(false);
    const detail::Activity activity = simulation.calls.Doing();
    if (activity == detail::Activity::Update) return simulation.random.OfUpdate();
    const Clock clock = activity == detail::Activity::Step ? simulation.GetTimeline().Stepping() : Clock::Gameplay;
    return simulation.random.OfClock(detail::Timeline::SlotOf(clock));
}

Rng& GameNode::Random(std::string_view name) {
    detail::Simulation& simulation = SimulationOf(tactusNode);
    simulation.AdmitChange(false);
    return simulation.random.Named(name, simulation.calls.Doing() == detail::Activity::Update);
}

const std::string* GameNode::FindParam(std::string_view key) const {
    detail::SettingsStore& supplies = ForReading(tactusNode).settings;
    return supplies.FindParam(key, HomeOf(tactusNode).params);
}

std::string GameNode::Param(std::string_view key, std::string_view fallback) const {
    const std::string* text = FindParam(key);
    return text != nullptr ? *text : std::string{fallback};
}

const std::string& GameNode::Asset(std::string_view name) const {
    return ForReading(tactusNode).settings.GetAsset(name).Content();
}

bool GameNode::HasAsset(std::string_view name) const {
    return ForReading(tactusNode).settings.Shared()->assets.contains(name);
}

std::string GameNode::AssetSource(std::string_view name) const {
    const std::string& source = ForReading(tactusNode).settings.GetAsset(name).Source();
    return source.empty() ? std::string{name} : source;
}

void GameNode::Emit(std::string name, const TextValue& value) {
    detail::Simulation& simulation = ForChanging(tactusNode);
    const detail::Calls& calls = simulation.calls;
    const bool isSave = calls.IsInside() && std::ranges::count(simulation.game.SaveFiles(), name) > 0;
    if (isSave && !calls.GetGate().IsRestoring() && detail::rules::SavesAreCurrent(calls.GetEdition()))
        simulation.settings.SetSave(name, value.Text(), simulation.Now());
    simulation.observers.Emit(std::move(name), value.Text());
}

void GameNode::TactusBreakRule(std::string_view rule) { throw Error("a rule does not hold: " + std::string{rule}); }

void GameNode::TactusNoteGoal(bool isReached, std::string_view goal, double distance) const {
    detail::Simulation& simulation = ForReading(tactusNode);
    const std::vector<Goal>& goals = simulation.game.Goals();
    const auto declared = std::ranges::find(goals, goal, &Goal::name);
    if (declared == goals.end()) {
        std::vector<std::string> names(goals.size());
        std::ranges::transform(goals, names.begin(), &Goal::name);
        throw Error(detail::UnknownName("goal", goal, names) + "; declare it with Game::AddGoal");
    }
    if (simulation.goalDistances.empty()) return;
    // A parallel loop may report from several threads, and the least distance is the same in any order.
    const std::scoped_lock lock{simulation.goalMutex};
    double& least = simulation.goalDistances[static_cast<std::size_t>(declared - goals.begin())];
    least = std::min(least, isReached ? -std::numeric_limits<double>::infinity()
                                      : std::max(distance, std::numeric_limits<double>::lowest()));
}

void GameNode::TactusRunLoop(const detail::Loop& loop) const {
    detail::Simulation& simulation = ForChanging(tactusNode);
    // The object table and the step's length are made on first use, which must not be on several threads at once.
    simulation.objects.Table();
    if (simulation.GetTimeline().Stepping() != Clock{}) static_cast<void>(simulation.clocks.GetTimeline().StepLength());
    simulation.loops.Run(loop, simulation.game, simulation.calls);
}

detail::ObjectPools& GameNode::TactusPools() const { return ForChanging(tactusNode).objects.Table()->pools; }

std::uint64_t GameNode::SpawnObject(detail::OwnedObject object) {
    detail::Simulation& simulation = ForChanging(tactusNode);
    simulation.objects.ExpectRoom();
    std::uint64_t id = 0;
    simulation.ChangeNodes([&] { id = simulation.objects.Spawn(std::move(object), HomeOf(tactusNode)); });
    return id;
}

detail::ObjectSearch GameNode::SearchObjects() const {
    const detail::ObjectTable& table = *ForReading(tactusNode).objects.Table();
    return {.table = &table,
            .scene = tactusNode.home,
            .end = table.entries.size(),
            .epoch = table.epoch,
            .lastId = table.entries.empty() ? 0 : table.entries.back().id};
}

const GameNode* GameNode::HomeScene() const {
    static_cast<void>(SimulationOf(tactusNode));
    return HomeOf(tactusNode).scene.get();
}

void GameNode::RefuseScene(const std::type_info& wanted) const {
    throw Error(fmt::format("this node is in the scene {}, which is not a {}",
                            detail::Quote(HomeOf(tactusNode).type->key), boost::core::demangle(wanted.name())));
}

const std::string& GameNode::KeyOfScene(const std::type_info& type) const {
    return SimulationOf(tactusNode).game.FindScene(type).key;
}

TaskHandle GameNode::Schedule(detail::JobRef job, Duration period, Repeats repeats, bool repeating,
                              detail::JobGroup* group, detail::CallSite site) {
    if (repeating) detail::ExpectRepeatable(period, repeats.count);
    SimulationOf(tactusNode)
        .Schedule(tactusNode, SetUpJob(job, repeats.clock.value_or(GetClock()), group, site), period.Nanoseconds(),
                  static_cast<std::uint64_t>(repeats.count));
    return TaskHandle{std::move(job)};
}

TaskHandle GameNode::Begin(detail::JobRef job, std::optional<Clock> clock, detail::JobGroup* group,
                           detail::CallSite site) {
    SimulationOf(tactusNode).StartCoroutine(tactusNode, SetUpJob(job, clock.value_or(GetClock()), group, site));
    return TaskHandle{std::move(job)};
}

void GameNode::LoadScene(std::string_view key, Params params) {
    SimulationOf(tactusNode).ChangeScene({detail::SceneChange::Kind::Load, std::string{key}, std::move(params)});
}

void GameNode::PushScene(std::string_view key, Params params) {
    SimulationOf(tactusNode).ChangeScene({detail::SceneChange::Kind::Push, std::string{key}, std::move(params)});
}

void GameNode::PopScene() { SimulationOf(tactusNode).ChangeScene({detail::SceneChange::Kind::Pop}); }
void GameNode::Quit() { SimulationOf(tactusNode).ChangeScene({detail::SceneChange::Kind::Quit}); }

}  // namespace tactus
