#pragma once

// The game of the files named kiln. It uses all that format 2 added, and must not change.

#include <tactus/scene/alarm.hpp>
#include <tactus/scene/sequence.hpp>
#include <tactus/tactus.hpp>

namespace tactus::test::kiln {

struct Kiln : Scene {
    void Start() override {
        SetClock(Time().AddClock("heater", Hz(10), {.order = -1, .phase = 30ms}));
        for (int shelf = 1; shelf <= 3; ++shelf) unload.After(shelf * 1s, shelf);
        firing.Start();
    }

    void FixedUpdate() override {
        heat += Input().Control("gas");
        *diary += '.';
        ParallelFor(100, [&](std::size_t index, Rng& random) { pots[index] = random.Int(1, 9); });
    }

    double heat = 0;
    int unloaded = 0, firings = 0;
    /// Large enough that a keyframe comes in slices.
    std::vector<int> pots = std::vector<int>(100'000);
    Unhashed<std::string> diary;
    Alarm<int> unload{*this, [this](int shelf) { unloaded += shelf; }};
    Sequence firing = Sequence{*this}.Wait(700ms).Do([this] { ++firings; }).Repeat();
    TACTUS_STATE(Kiln, Scene, heat, unloaded, firings, pots, diary, unload, firing)
};

inline Game MakeGame() {
    Game game{"kiln"};
    game.AddScene<Kiln>("kiln");
    game.AddControl("gas", 0, 1);
    return game;
}

}  // namespace tactus::test::kiln
