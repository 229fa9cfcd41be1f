#pragma once

#include <functional>
#include <string>
#include <utility>

#include <tactus/canvas/canvas.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::test {

class Probe;

/// What a Probe does in each callback.
struct ProbeHooks {
    std::function<void(Probe&)> awake, start, fixedUpdate, update, stop, destroy;
    std::function<void(Probe&, Clock)> onStep;
    std::function<void(const Probe&, Canvas&)> render;
};

/// A scene whose callbacks a test supplies.
class Probe : public Scene {
public:
    explicit Probe(const ProbeHooks* hooks) : hooks(hooks) {}
    ~Probe() override { Call(hooks->destroy); }

    /// Of the scene's own clock.
    [[nodiscard]] std::uint64_t Tick() const { return Time().Ticks(GetClock()); }

    double value = 0;
    PauseHold hold;

private:
    void Call(const std::function<void(Probe&)>& hook) {
        if (hook) hook(*this);
    }
    void Awake() override { Call(hooks->awake); }
    void Start() override { Call(hooks->start); }
    void FixedUpdate() override { Call(hooks->fixedUpdate); }
    void Update() override { Call(hooks->update); }
    void Stop() override { Call(hooks->stop); }
    void OnStep(Clock clock) override {
        if (hooks->onStep) hooks->onStep(*this, clock);
    }
    void Render(Canvas& canvas) const override {
        if (hooks->render) hooks->render(*this, canvas);
    }

    const ProbeHooks* hooks;

    TACTUS_STATE(Probe, Scene, value, hold)
};

/// A simulation with the probes "a" and "b", neither loaded. Gameplay steps every 20 ms, UI every 40 and Background
/// every 100.
struct ProbeRig {
    explicit ProbeRig(Settings settings = {}) : manager(game, std::move(settings)) {}

    Game MakeGame() {
        Game made{"probes"};
        made.SetRate(Clock::Gameplay, Hz(50));
        made.SetRate(Clock::UI, Hz(25));
        made.AddScene<Probe>("a", &a);
        made.AddScene<Probe>("b", &b);
        made.AddAsset("map", "the game's map");
        return made;
    }

    /// Adds a word to the log.
    void Note(const std::string& word) { log += (log.empty() ? "" : " ") + word; }
    /// A hook that notes a word.
    std::function<void(Probe&)> Noting(std::string word) {
        return [this, word = std::move(word)](Probe&) { Note(word); };
    }
    std::string TakeLog() { return std::exchange(log, {}); }
    Probe& Top() { return manager.GetScene<Probe>(); }

    std::string log;
    ProbeHooks a, b;
    Game game = MakeGame();
    SceneManager manager;
    ITimeService& time = manager.Time();
};

/// In milliseconds, for a check to print.
inline double Ms(std::chrono::nanoseconds duration) { return static_cast<double>(duration.count()) / 1e6; }

/// "G3" for the third step of Gameplay; U and B for UI and Background, and X for any other clock.
inline std::string StepName(const Probe& probe, Clock clock) {
    const char letter = clock == Clock::Gameplay     ? 'G'
                        : clock == Clock::UI         ? 'U'
                        : clock == Clock::Background ? 'B'
                                                     : 'X';
    return letter + std::to_string(probe.Time().Ticks(clock));
}

}  // namespace tactus::test
