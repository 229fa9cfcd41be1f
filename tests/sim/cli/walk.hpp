#pragma once

#include <nlohmann/json.hpp>
#include <support/command_rig.hpp>

#include <tactus/canvas/canvas.hpp>
#include <tactus/scene/scene.hpp>

namespace tactus::test::commands {

/// Moves one place a step while Right is held. P pauses it, X makes it throw and Q quits.
class Walk : public Scene {
    void Start() override {
        stride = Param("stride", 1);
        name = Asset("name");
        roll = Random().Int(0, 1'000'000);
    }
    void FixedUpdate() override {
        if (Input().Held(Key::Right)) place.x += stride;
        if (Input().Pressed(Key::P)) Time().Pause(Clock::Gameplay);
        if (Input().Pressed(Key::X)) throw std::runtime_error("tripped");
        if (Input().Pressed(Key::Q)) Quit();
    }
    void Update() override { ++frames; }
    void Render(Canvas& canvas) const override { canvas.Text(place.x, 0, name); }

    Point place;
    int stride = 0, roll = 0, frames = 0;
    std::string name;
    TACTUS_STATE(Walk, Scene, place, stride, roll, frames, name)
};

/// Reads the wall clock in its 30th step.
class ClockWatch : public Scene {
    void Start() override {}
    void FixedUpdate() override {
        if (Time().Ticks(GetClock()) == 30) stamp = std::chrono::steady_clock::now().time_since_epoch();
    }

    std::chrono::nanoseconds stamp{};
    TACTUS_STATE(ClockWatch, Scene, stamp)
};

class Bare : public Scene {
    void Start() override {}
};

inline Game MakeWalkGame(std::string name = "walks") {
    Game game{std::move(name)};
    game.SetRate(Clock::Gameplay, Hz(50));
    game.AddScene<Walk>("walk");
    game.DescribeScene("walk", "Go to the right");
    game.AddScene<ClockWatch>("watch");
    game.AddScene<Bare>("bare");
    game.AddAsset("name", "Kim");
    return game;
}

/// Has the script walk.txt, which holds Right in steps 6 to 25, and its 1 s recording walk.tactus.
struct WalkRig : CommandRig {
    WalkRig() : CommandRig(MakeWalkGame()) {
        Save("walk.txt", "0.11s press right\n0.51s release right\n");
        hash = Do("run walk --for 1s --inputs walk.txt --record walk.tactus").Hash();
    }

    [[nodiscard]] nlohmann::json Json(const std::string& line) const {
        return nlohmann::json::parse(Do(line + " --json").out);
    }

    std::string hash;
};

}  // namespace tactus::test::commands
