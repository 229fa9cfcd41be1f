#include <algorithm>

#include <tactus/engine/scene_fields.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

SceneManager::SceneManager(const Game& game, Settings settings)
    : simulation(std::make_unique<detail::Simulation>(game, std::move(settings), detail::runningEdition)) {}

SceneManager::SceneManager(SceneManager&& other) noexcept = default;
SceneManager& SceneManager::operator=(SceneManager&& other) noexcept = default;
SceneManager::~SceneManager() = default;

void SceneManager::LoadScene(std::string_view key, Params params) {
    simulation->changer.Request({detail::SceneChange::Kind::Load, std::string{key}, std::move(params)});
}

void SceneManager::PushScene(std::string_view key, Params params) {
    simulation->changer.Request({detail::SceneChange::Kind::Push, std::string{key}, std::move(params)});
}

void SceneManager::PopScene() { simulation->changer.Request({detail::SceneChange::Kind::Pop}); }
void SceneManager::Quit() { simulation->changer.Request({detail::SceneChange::Kind::Quit}); }

FrameResult SceneManager::Advance(Duration duration) {
    return simulation->stepper.Advance(duration.Nanoseconds().count());
}

FrameResult SceneManager::RunFrame(Duration duration, const FrameLimits& limits) {
    return simulation->stepper.RunFrame(duration.Nanoseconds().count(), limits);
}

FrameResult SceneManager::Step(std::uint64_t count) { return simulation->stepper.Step(std::nullopt, count); }
FrameResult SceneManager::Step(Clock clock, std::uint64_t count) { return simulation->stepper.Step(clock, count); }

void SceneManager::Reset(std::uint64_t seed) {
    if (simulation->changer.OpeningScene() == nullptr) throw Error("Reset needs a manager that has loaded a scene");
    simulation->snapshots.Restart(seed, [this] { simulation->changer.Reopen(); });
}

void SceneManager::Render(Canvas& canvas) const {
    simulation->Draw("Render", [&](const detail::StackedScene& scene) {
        try {
            simulation->world.objects.VisitInDrawOrder(
                scene, [&](const GameNode& node) { detail::NodeAccess::Render(node, canvas); });
        } catch (...) {
            SimulationError::Place place = simulation->world.PlaceOfException();
            place.scene = scene.type->key;
            place.callback = "Render";
            throw SimulationError{std::move(place)};
        }
    });
}

void SceneManager::VisitInDrawOrder(const std::function<void(const GameNode&)>& visit) const {
    simulation->Draw("VisitInDrawOrder", [&](const detail::StackedScene& scene) {
        simulation->world.objects.VisitInDrawOrder(scene, visit);
    });
}

void SceneManager::Feed(Event event) { simulation->Feed(0ns, std::move(event)); }
void SceneManager::FeedAt(Duration instant, Event event) { simulation->Feed(instant.Nanoseconds(), std::move(event)); }

void SceneManager::OnOutput(std::function<void(const std::string&, const std::string&)> handler) {
    simulation->world.watchers.SetHandler(std::move(handler));
}

void SceneManager::Attach(Observer& observer) { simulation->world.watchers.Attach(observer); }
void SceneManager::Detach(Observer& observer) { simulation->world.watchers.Detach(observer); }

std::chrono::nanoseconds SceneManager::Now() const { return std::chrono::nanoseconds{simulation->world.Now()}; }
ITimeService& SceneManager::Time() { return simulation->world.clocks.Service(); }
const ITimeService& SceneManager::Time() const { return simulation->world.clocks.Service(); }
ServiceRegistry& SceneManager::Services() { return simulation->world.services; }
const ServiceRegistry& SceneManager::Services() const { return simulation->world.services; }
std::vector<ClockInfo> SceneManager::Clocks() const { return simulation->world.clocks.GetTimeline().Describe(); }

Scene* SceneManager::GetCurrentScene() { return simulation->world.scenes.Top(); }
const Scene* SceneManager::GetCurrentScene() const { return simulation->world.scenes.Top(); }

std::string_view SceneManager::GetCurrentSceneKey() const {
    const auto& scenes = simulation->world.scenes.Scenes();
    return scenes.empty() ? std::string_view{} : scenes.back()->type->key;
}

const Game& SceneManager::GetGame() const { return simulation->world.game; }
bool SceneManager::HasQuit() const { return simulation->world.scenes.HasQuit(); }
bool SceneManager::HasFailed() const { return simulation->world.calls.Failure() != nullptr; }

std::uint64_t SceneManager::Hash() const { return simulation->snapshots.Hash(); }

Snapshot SceneManager::Save() const {
    Snapshot snapshot;
    Save(snapshot);
    return snapshot;
}

void SceneManager::Save(Snapshot& snapshot) const { simulation->snapshots.Save(snapshot); }
std::vector<std::string> SceneManager::Restore(const Snapshot& snapshot) {
    return simulation->snapshots.Restore(snapshot);
}

std::string SceneManager::StateJson() const { return detail::ToJson(detail::SceneFields{}.Read(*this)); }

std::vector<std::string> SceneManager::Warnings() const {
    std::vector<std::string> warnings = simulation->world.supplies.Unread(GetGame().SaveFiles());
    for (std::string& undeclared : simulation->snapshots.Undeclared()) warnings.push_back(std::move(undeclared));
    return warnings;
}

}  // namespace tactus
