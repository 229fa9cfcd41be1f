#pragma once

#include <string>

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/trial.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// The first declared field that holds a NaN, with its owner: `scene "cart": state.x`. Empty if none does.
std::string FindNan(const StateImage& image);

/// Calls `look` after every instant that has a step, until that gives false.
class StepWatcher final : public Observer {
public:
    StepWatcher(SceneManager& manager, std::function<bool()> look);
    StepWatcher(const StepWatcher&) = delete;
    StepWatcher& operator=(const StepWatcher&) = delete;
    ~StepWatcher() override { manager.Detach(*this); }

private:
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override;
    void OnSample() override;

    SceneManager& manager;
    std::function<bool()> look;
    std::chrono::nanoseconds lookedAt;
};

/// Runs a scenario's parallel loops backwards and on several threads, and names one whose result then differs.
std::vector<Finding> ExamineLoops(const Game& game, const Scenario& scenario, ChildLink& link);

}  // namespace tactus::detail
