#pragma once

#include <tactus/tactus.hpp>

/// Catch the falling stars. Three misses end the game.
class Catch : public tactus::Scene {
public:
    static constexpr int width = 40, height = 20;

    double basket = width / 2.0;
    tactus::Vector2d star;
    int score = 0, misses = 0;

private:
    void Start() override { DropStar(); }

    void FixedUpdate() override {
        using tactus::Key;
        if (Input().Pressed(Key::Q)) Quit();
        Always(misses <= 3, "the game ends at three misses");
        Sometimes(score >= 5, "five stars are caught");
        if (misses == 3) {
            if (Input().Pressed(Key::Space)) LoadScene<Catch>();
            return;
        }
        if (Input().Held(Key::Left)) basket -= 30 * Dt();
        if (Input().Held(Key::Right)) basket += 30 * Dt();
        basket = std::clamp(basket, 2.0, width - 3.0);

        star.y() += (8 + score) * Dt();
        if (star.y() < height - 1) return;
        ++(std::fabs(star.x() - basket) <= 3 ? score : misses);
        DropStar();
    }

    void Render(tactus::Canvas& canvas) const override {
        canvas.Box({0, 0, width + 2, height + 2}, {},
                   "score " + std::to_string(score) + ", missed " + std::to_string(misses));
        tactus::Canvas field = canvas.Sub({1, 1, width, height});
        field.Text(int(star.x()), int(star.y()), "*", tactus::Color{0xffc857});
        field.Text(int(basket) - 2, height - 1, "\\___/");
        canvas.Text(1, height + 2, misses == 3 ? "space plays again, q quits" : "arrows move, q quits");
    }

    void DropStar() { star = {Random().Real(0, width), 0}; }

    TACTUS_STATE(Catch, Scene, basket, star, score, misses)
};

inline tactus::Game MakeGame() {
    tactus::Game game{"catch"};
    game.AddScene<Catch>("catch");
    game.AddGoal("five stars are caught");
    return game;
}
