#pragma once

#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include <tactus/session/front_end.hpp>

namespace tactus::detail {

/// One simulation being shown to someone. It has no clock and no device: it is told the wall time, as any steady
/// reading, takes events, draws on a canvas, and says when it next wants a call.
class Session : public SessionView {
public:
    using Time = std::chrono::nanoseconds;

    /// Does the next piece of work that is due, such as one frame. Returns how long after `now` there will be more;
    /// nothing if only another call can bring that about.
    virtual std::optional<Time> Advance(Time now) = 0;
    /// What the player has done.
    virtual void Take(const Event& event, Time now) = 0;
    virtual void SetSuspended(bool /*away*/, Time /*now*/) {}
    /// The player leaves. Go on calling Advance until it is over.
    virtual void Leave() = 0;

    /// False until there is a simulation; only then may it be drawn.
    [[nodiscard]] virtual bool IsReady() { return true; }
    /// True, once, when it should be drawn again.
    virtual bool TakeChange(Time now) = 0;
    [[nodiscard]] virtual bool IsOver() const = 0;

    /// Keeps an output of the simulation for whoever shows the session, who must take them after each Advance.
    void AddOutput(SceneOutput output) { outputs.push_back(std::move(output)); }
    std::vector<SceneOutput> TakeOutputs() { return std::exchange(outputs, {}); }

private:
    std::vector<SceneOutput> outputs;
};

}  // namespace tactus::detail
