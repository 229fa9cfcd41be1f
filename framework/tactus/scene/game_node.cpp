#include <boost/core/demangle.hpp>
#include <fmt/core.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus {

void GameNode::Join(detail::Simulation& owner, detail::StackedScene& scene, std::uint64_t id) {
    simulation = &owner;
    caller = &owner.caller;
    home = &scene;
    nodeId = id;
}

void GameNode::Leave() {
    simulation = nullptr;
    caller = &detail::noCaller;
    home = nullptr;
}

detail::Simulation& GameNode::GetSimulation() const {
    if (simulation == nullptr) [[unlikely]] {
        throw Error("a node cannot reach its simulation from its constructor; do this in Awake or Start");
    }
    simulation->gate.ExpectThread();
    return *simulation;
}

void GameNode::SetClock(Clock clock) {
    // A constructor may choose one of the clocks that always exist.
    if (simulation != nullptr || clock < Clock::Gameplay || clock > Clock::Background) {
        static_cast<void>(GetSimulation().timeline.Get(clock));
        simulation->AdmitNodeChange();
    }
    const Clock before = std::exchange(ownClock, clock);
    if (before != clock && simulation != nullptr) simulation->FollowClock(*this, before);
}

ITimeService& GameNode::Time() {
    // Clocks and holds belong to the node whose method makes them, whichever node's callback called it.
    if (GetSimulation().gate.inside) simulation->caller.node = nodeId;
    return simulation->Time();
}

const ITimeService& GameNode::Time() const { return GetSimulation().Time(); }

std::chrono::nanoseconds GameNode::Elapsed() const {
    if (caller->stepping == ownClock) return simulation->timeline.StepLength();
    return Duration{std::chrono::duration<double>{Dt()}}.Nanoseconds();
}

InputReader GameNode::Input(int player) const {
    const detail::InputLog& input = GetSimulation().input;
    if (input.HasBatch() && (nodeId & detail::objectBit) != 0)
        simulation->objects.NoteReading(const_cast<GameObject&>(static_cast<const GameObject&>(*this)));
    return input.ReaderFor(player,
                           {home->id, nodeId, home->blocks.use_count() > 1 ? detail::blockedHorizon : inputHorizon});
}

ServiceRegistry& GameNode::Services() { return GetSimulation().services; }
const ServiceRegistry& GameNode::Services() const { return GetSimulation().services; }
Rng& GameNode::Random() { return GetSimulation().Random(); }
Rng& GameNode::Random(std::string_view name) { return GetSimulation().Random(name); }

const std::string* GameNode::FindParam(std::string_view key) const {
    return GetSimulation().supplies.FindParam(key, home->params);
}

std::string GameNode::Param(std::string_view key, std::string_view fallback) const {
    const std::string* text = FindParam(key);
    return text != nullptr ? *text : std::string{fallback};
}

const std::string& GameNode::Asset(std::string_view name) const {
    return GetSimulation().supplies.GetAsset(name).Content();
}

std::string GameNode::AssetSource(std::string_view name) const {
    const std::string& source = GetSimulation().supplies.GetAsset(name).Source();
    return source.empty() ? std::string{name} : source;
}

void GameNode::Emit(std::string name, const TextValue& value) { GetSimulation().Emit(std::move(name), value.Text()); }

std::uint64_t GameNode::SpawnObject(std::unique_ptr<GameObject> object) {
    detail::ObjectStore& objects = GetSimulation().objects;
    return objects.Spawn(std::move(object), *home);
}

detail::ObjectSearch GameNode::SearchObjects() const {
    const detail::ObjectTable& table = *GetSimulation().objects.Table();
    return {.table = &table,
            .scene = home,
            .end = table.entries.size(),
            .epoch = table.epoch,
            .lastId = table.entries.empty() ? 0 : table.entries.back().id};
}

const GameNode* GameNode::HomeScene() const {
    static_cast<void>(GetSimulation());
    return home->scene.get();
}

void GameNode::RefuseScene(const std::type_info& wanted) const {
    throw Error(fmt::format("this node is in the scene {}, which is not a {}", detail::Quote(home->type->key),
                            boost::core::demangle(wanted.name())));
}

const std::string& GameNode::KeyOfScene(const std::type_info& type) const {
    return GetSimulation().game.FindScene(type).key;
}
void GameNode::LoadScene(std::string_view key, Params params) { GetSimulation().LoadScene(key, std::move(params)); }
void GameNode::PushScene(std::string_view key, Params params) { GetSimulation().PushScene(key, std::move(params)); }
void GameNode::PopScene() { GetSimulation().PopScene(); }
void GameNode::Quit() { GetSimulation().Quit(); }

}  // namespace tactus
