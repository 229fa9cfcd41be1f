#pragma once

#include <tactus/tactus.hpp>

// The game, which knows nothing of SDL. Lengths are points, in a field of 800 by 480.
namespace coins {

using namespace tactus;

inline constexpr Size cell{10, 20}, screen{80, 24};
inline constexpr int mostPlayers = 4;

/// Steered by a stick or the arrows; Space makes it dash.
struct Runner : GameObject {
    void FixedUpdate() override {
        const InputReader input = Input(player);
        const Point keys = Axis{}.Held(input);
        const Vector2d way{input.Control("x") + keys.x, input.Control("y") + keys.y};
        const double speed = input.Held(Key::Space) ? 500 : 250;
        before = position;
        position += way / std::max(way.norm(), 1.0) * speed * Dt();
        position = position.cwiseMax(Vector2d{20, 20}).cwiseMin(Vector2d{780, 460});
    }

    int player = 1, score = 0;
    /// Where it was a step ago, so that it can be drawn between the two.
    Vector2d position, before;
    TACTUS_STATE(Runner, GameObject, player, score, position, before)
};

/// The first to reach the coin scores. A click moves the coin.
struct Field : Scene {
    void Start() override {
        for (int player = 1; player <= mostPlayers; ++player) {
            Handle<Runner> runner = Spawn<Runner>();
            runner->player = player;
            runner->position = runner->before = {160 * player, 400};
        }
    }

    void FixedUpdate() override {
        if (Input().Pressed(Key::Escape)) Quit();
        if (Input().Pressed(Key::MouseLeft))
            coin = {(Input().Mouse().x + 0.5) * cell.width, (Input().Mouse().y + 0.5) * cell.height};
        for (Runner& runner : FindAll<Runner>()) {
            if ((runner.position - coin).norm() > 28) continue;
            ++runner.score;
            coin.x() = Random().Real(40, 760);
            coin.y() = Random().Real(40, 320);
            Emit("beep", 440 + 110 * runner.player);
        }
    }

    Vector2d coin{160, 200};
    TACTUS_STATE(Field, Scene, coin)
};

inline Game MakeGame() {
    Game game{"coins"};
    game.AddScene<Field>("coins");
    game.AddObject<Runner>("runner");
    game.AddControl("x", -1, 1);
    game.AddControl("y", -1, 1);
    // Slow enough that drawing only the steps would be seen to jerk.
    game.SetRate(Clock::Gameplay, Hz(20));
    return game;
}

}  // namespace coins
