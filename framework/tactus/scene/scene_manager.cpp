#include <algorithm>

#include <tactus/engine/simulation.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

detail::Simulation& detail::SimulationOf(const SceneManager& manager) { return *manager.simulation; }

SceneManager::SceneManager(const Game& game, Settings settings)
    : simulation(std::make_unique<detail::Simulation>(game, std::move(settings), detail::runningEdition)) {}

SceneManager::SceneManager(SceneManager&& other) noexcept = default;
SceneManager& SceneManager::operator=(SceneManager&& other) noexcept = default;
SceneManager::~SceneManager() = default;

void SceneManager::LoadScene(std::string_view key, Params params) {
    simulation->ChangeScene({detail::SceneChange::Kind::Load, std::string{key}, std::move(params)});
}

void SceneManager::PushScene(std::string_view key, Params params) {
    simulation->ChangeScene({detail::SceneChange::Kind::Push, std::string{key}, std::move(params)});
}

void SceneManager::PopScene() { simulation->ChangeScene({detail::SceneChange::Kind::Pop}); }
void SceneManager::Quit() { simulation->ChangeScene({detail::SceneChange::Kind::Quit}); }

FrameResult SceneManager::Advance(Duration duration) {
    return simulation->stepper.Advance(duration.Nanoseconds().count());
}

FrameResult SceneManager::RunFrame(Duration duration, const FrameLimits& limits) {
    return simulation->stepper.RunFrame(duration.Nanoseconds().count(), limits);
}

FrameResult SceneManager::Step(std::uint64_t count) { return simulation->stepper.Step(std::nullopt, count); }
FrameResult SceneManager::Step(Clock clock, std::uint64_t count) { return simulation->stepper.Step(clock, count); }

void SceneManager::Reset(std::uint64_t seed) {
    if (simulation->OpeningScene() == nullptr) throw Error("Reset needs a manager that has loaded a scene");
    simulation->snapshots.Restart(seed, [this] { simulation->Reopen(); });
}

void SceneManager::Render(Canvas& canvas) const {
    simulation->Draw("Render", [&](const detail::StackedScene& scene) {
        try {
            simulation->objects.VisitInDrawOrder(
                scene, [&](const GameNode& node) { detail::NodeAccess::Render(node, canvas); });
        } catch (...) {
            SimulationError::Place place = simulation->PlaceOfException();
            place.scene = scene.type->key;
            place.callback = "Render";
            throw SimulationError{std::move(place)};
        }
    });
}

void SceneManager::VisitInDrawOrder(const std::function<void(const GameNode&)>& visit) const {
    simulation->Draw("VisitInDrawOrder",
                     [&](const detail::StackedScene& scene) { simulation->objects.VisitInDrawOrder(scene, visit); });
}

void SceneManager::Feed(Event event) { simulation->Feed(0ns, std::move(event)); }
void SceneManager::FeedAt(Duration instant, Event event) { simulation->Feed(instant.Nanoseconds(), std::move(event)); }

void SceneManager::OnOutput(std::function<void(const std::string&, const std::string&)> handler) {
    simulation->watchers.SetHandler(std::move(handler));
}

void SceneManager::Attach(Observer& observer) { simulation->watchers.Attach(observer); }
void SceneManager::Detach(Observer& observer) { simulation->watchers.Detach(observer); }

std::chrono::nanoseconds SceneManager::Now() const { return std::chrono::nanoseconds{simulation->Now()}; }
ITimeService& SceneManager::Time() { return simulation->clocks.Service(); }
const ITimeService& SceneManager::Time() const { return simulation->clocks.Service(); }
ServiceRegistry& SceneManager::Services() { return simulation->services; }
const ServiceRegistry& SceneManager::Services() const { return simulation->services; }
std::vector<ClockInfo> SceneManager::Clocks() const { return simulation->clocks.GetTimeline().Describe(); }

Scene* SceneManager::GetCurrentScene() { return simulation->scenes.Top(); }
const Scene* SceneManager::GetCurrentScene() const { return simulation->scenes.Top(); }

std::string_view SceneManager::GetCurrentSceneKey() const {
    const auto& scenes = simulation->scenes.Scenes();
    return scenes.empty() ? std::string_view{} : scenes.back()->type->key;
}

const Game& SceneManager::GetGame() const { return simulation->game; }
bool SceneManager::HasQuit() const { return simulation->scenes.HasQuit(); }
bool SceneManager::HasFailed() const { return simulation->calls.Failure() != nullptr; }

std::uint64_t SceneManager::Hash() const { return simulation->snapshots.Hash(); }

Snapshot SceneManager::Save() const {
    Snapshot snapshot;
    Save(snapshot);
    return snapshot;
}

void SceneManager::Save(Snapshot& snapshot) const { simulation->snapshots.Save(snapshot); }
std::vector<std::string> SceneManager::Restore(const Snapshot& snapshot) {
    return simulation->snapshots.Restore(snapshot).All();
}

std::string SceneManager::StateJson() const {
    return detail::ToJson(detail::FieldPath{}.Read(*this).value_or(detail::Value::Object()));
}

std::vector<std::string> SceneManager::Warnings() const {
    std::vector<std::string> warnings = simulation->supplies.Unread(GetGame().SaveFiles());
    for (std::string& undeclared : simulation->snapshots.Undeclared()) warnings.push_back(std::move(undeclared));
    return warnings;
}

}  // namespace tactus
