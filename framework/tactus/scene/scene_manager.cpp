#include <tactus/scene/scene_fields.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus {

SceneManager::SceneManager(const Game& game, Settings settings)
    : simulation(std::make_unique<detail::Simulation>(game, std::move(settings))) {}
SceneManager::SceneManager(SceneManager&& other) noexcept = default;
SceneManager& SceneManager::operator=(SceneManager&& other) noexcept = default;
SceneManager::~SceneManager() = default;

void SceneManager::LoadScene(std::string_view key, Params params) { simulation->LoadScene(key, std::move(params)); }
void SceneManager::PushScene(std::string_view key, Params params) { simulation->PushScene(key, std::move(params)); }
void SceneManager::PopScene() { simulation->PopScene(); }
void SceneManager::Quit() { simulation->Quit(); }

FrameResult SceneManager::Advance(Duration duration) { return simulation->Advance(duration.Nanoseconds().count()); }

FrameResult SceneManager::RunFrame(Duration duration, const FrameLimits& limits) {
    return simulation->RunFrame(duration.Nanoseconds().count(), limits);
}

void SceneManager::Render(Canvas& canvas) const { simulation->Render(canvas); }

void SceneManager::Feed(Event event) { simulation->Feed(0, std::move(event)); }
void SceneManager::FeedAt(Duration instant, Event event) {
    simulation->Feed(instant.Nanoseconds().count(), std::move(event));
}

void SceneManager::OnOutput(std::function<void(const std::string&, const std::string&)> handler) {
    simulation->onOutput = handler ? std::make_shared<detail::Simulation::OutputHandler>(std::move(handler)) : nullptr;
}

void SceneManager::Attach(Observer& observer) { simulation->Attach(observer); }
void SceneManager::Detach(Observer& observer) { simulation->Detach(observer); }

std::chrono::nanoseconds SceneManager::Now() const { return std::chrono::nanoseconds{simulation->timeline.Now()}; }
ITimeService& SceneManager::Time() { return simulation->Time(); }
const ITimeService& SceneManager::Time() const { return simulation->Time(); }
ServiceRegistry& SceneManager::Services() { return simulation->services; }
const ServiceRegistry& SceneManager::Services() const { return simulation->services; }
std::vector<ClockInfo> SceneManager::Clocks() const { return simulation->timeline.Describe(); }

Scene* SceneManager::GetCurrentScene() { return simulation->stack.Top(); }
const Scene* SceneManager::GetCurrentScene() const { return simulation->stack.Top(); }

std::string_view SceneManager::GetCurrentSceneKey() const {
    const auto& scenes = simulation->stack.Scenes();
    return scenes.empty() ? std::string_view{} : scenes.back()->type->key;
}

const Game& SceneManager::GetGame() const { return simulation->game; }
bool SceneManager::HasQuit() const { return simulation->stack.HasQuit(); }
bool SceneManager::HasFailed() const { return simulation->HasFailed(); }

std::uint64_t SceneManager::Hash() const { return simulation->Hash(); }

Snapshot SceneManager::Save() const {
    Snapshot snapshot;
    Save(snapshot);
    return snapshot;
}

void SceneManager::Save(Snapshot& snapshot) const { simulation->Save(snapshot); }
std::vector<std::string> SceneManager::Restore(const Snapshot& snapshot) { return simulation->Restore(snapshot); }

std::string SceneManager::StateJson() const { return detail::ToJson(detail::SceneFields{}.Read(*this)); }

std::vector<std::string> SceneManager::Warnings() const {
    std::vector<std::string> warnings = simulation->supplies.Unread(GetGame().SaveFiles());
    for (std::string& undeclared : simulation->Undeclared()) warnings.push_back(std::move(undeclared));
    return warnings;
}

}  // namespace tactus
