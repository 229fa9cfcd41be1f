#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/node_host.hpp>

namespace tactus {
namespace {

detail::Job& SetUpJob(const detail::JobRef& job, Clock clock, detail::JobGroup* group, detail::CallSite site) {
    job->clock = clock;
    job->group = group;
    job->origin = site;
    return *job.Get();
}

}  // namespace

detail::NodeHost& detail::NodeRecord::Host() const {
    if (home == nullptr) [[unlikely]] {
        throw Error("a node cannot reach its simulation from its constructor; do this in Awake or Start");
    }
    return *home->host;
}

detail::SceneRecord& detail::NodeRecord::Home() const {
    static_cast<void>(Host());
    return static_cast<SceneRecord&>(*home);
}

void GameNode::SetClock(Clock clock) {
    // A constructor may choose one of the clocks that always exist.
    if (tactusNode.home == nullptr && clock >= Clock::Gameplay && clock <= Clock::Background) {
        tactusNode.clock = clock;
    } else {
        tactusNode.Host().SetClock(*this, clock);
    }
}

ITimeService& GameNode::Time() { return tactusNode.Host().Time(&tactusNode); }
const ITimeService& GameNode::Time() const { return tactusNode.Host().Time(nullptr); }

double GameNode::TactusAskForDt() const { return Time().DeltaTime(GetClock()); }

std::chrono::nanoseconds GameNode::Elapsed() const {
    if (tactusNode.IsStepping()) return tactusNode.Host().StepLength();
    return Duration{std::chrono::duration<double>{Dt()}}.Nanoseconds();
}

InputReader GameNode::Input(int player) const { return tactusNode.Host().Input(*this, player); }

InputBlock GameNode::BlockInput() {
    detail::NodeHost& host = tactusNode.Host();
    host.AdmitChange(false);
    InputBlock block;
    block.host = &host;
    block.scene = host.BlockInput(tactusNode.home->id);
    return block;
}

ServiceRegistry& GameNode::Services() { return tactusNode.Host().Services(); }
const ServiceRegistry& GameNode::Services() const { return tactusNode.Host().Services(); }

Rng& GameNode::Random() { return tactusNode.Host().Random(std::nullopt); }
Rng& GameNode::Random(std::string_view name) { return tactusNode.Host().Random(name); }

const std::string* GameNode::FindParam(std::string_view key) const {
    return tactusNode.Host().FindParam(key, tactusNode.Home().params);
}

std::string GameNode::Param(std::string_view key, std::string_view fallback) const {
    const std::string* text = FindParam(key);
    return text != nullptr ? *text : std::string{fallback};
}

const std::string& GameNode::Asset(std::string_view name) const { return tactusNode.Host().Asset(name).Content(); }

std::string GameNode::AssetSource(std::string_view name) const {
    const std::string& source = tactusNode.Host().Asset(name).Source();
    return source.empty() ? std::string{name} : source;
}

void GameNode::Emit(std::string name, const TextValue& value) { tactusNode.Host().Emit(std::move(name), value.Text()); }

void GameNode::TactusRunLoop(const detail::Loop& loop) const { tactusNode.Host().RunLoop(loop); }

detail::ObjectPools& GameNode::TactusPools() const { return tactusNode.Host().Pools(); }

std::uint64_t GameNode::SpawnObject(detail::OwnedObject object) {
    return tactusNode.Host().Spawn(tactusNode, std::move(object));
}

detail::ObjectSearch GameNode::SearchObjects() const {
    const detail::ObjectTable& table = *tactusNode.Host().Objects();
    return {.table = &table,
            .scene = tactusNode.home,
            .end = table.entries.size(),
            .epoch = table.epoch,
            .lastId = table.entries.empty() ? 0 : table.entries.back().id};
}

const GameNode* GameNode::HomeScene() const { return tactusNode.Home().scene.get(); }

void GameNode::RefuseScene(const std::type_info& wanted) const {
    throw Error(fmt::format("this node is in the scene {}, which is not a {}",
                            detail::Quote(tactusNode.Home().type->key), boost::core::demangle(wanted.name())));
}

const std::string& GameNode::KeyOfScene(const std::type_info& type) const {
    return tactusNode.Host().GetGame().FindScene(type).key;
}

TaskHandle GameNode::Schedule(detail::JobRef job, Duration period, Repeats repeats, bool repeating,
                              detail::JobGroup* group, detail::CallSite site) {
    if (repeating) detail::ExpectRepeatable(period, repeats.count);
    tactusNode.Host().Schedule(tactusNode, SetUpJob(job, repeats.clock.value_or(GetClock()), group, site),
                               period.Nanoseconds(), static_cast<std::uint64_t>(repeats.count));
    return TaskHandle{std::move(job)};
}

TaskHandle GameNode::Begin(detail::JobRef job, std::optional<Clock> clock, detail::JobGroup* group,
                           detail::CallSite site) {
    tactusNode.Host().StartCoroutine(tactusNode, SetUpJob(job, clock.value_or(GetClock()), group, site));
    return TaskHandle{std::move(job)};
}

void GameNode::LoadScene(std::string_view key, Params params) {
    tactusNode.Host().ChangeScene({detail::SceneChange::Kind::Load, std::string{key}, std::move(params)});
}

void GameNode::PushScene(std::string_view key, Params params) {
    tactusNode.Host().ChangeScene({detail::SceneChange::Kind::Push, std::string{key}, std::move(params)});
}

void GameNode::PopScene() { tactusNode.Host().ChangeScene({detail::SceneChange::Kind::Pop}); }
void GameNode::Quit() { tactusNode.Host().ChangeScene({detail::SceneChange::Kind::Quit}); }

}  // namespace tactus
