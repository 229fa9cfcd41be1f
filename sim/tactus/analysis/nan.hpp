#pragma once

#include <string>

#include <tactus/scene/scene_manager.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// The first declared field that holds a NaN, with its owner: `scene "cart": state.x`. Empty if none does.
std::string FindNan(const StateImage& image);

/// Looks for a NaN after every instant that has a step, and calls `onFirst` with the field once.
class NanWatcher final : public Observer {
public:
    NanWatcher(SceneManager& manager, std::function<void(const std::string& field)> onFirst);
    NanWatcher(const NanWatcher&) = delete;
    NanWatcher& operator=(const NanWatcher&) = delete;
    ~NanWatcher() override { manager.Detach(*this); }

private:
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override;
    void OnSample() override;

    SceneManager& manager;
    std::function<void(const std::string&)> onFirst;
    std::chrono::nanoseconds lookedAt;
};

}  // namespace tactus::detail
