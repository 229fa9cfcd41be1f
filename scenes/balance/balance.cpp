#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <tactus/tactus.hpp>

namespace scenes {
namespace {

using namespace tactus;

/// A pole hinged on a cart, with the constants of Barto, Sutton and Anderson (1983) and no friction. Units are SI, and
/// the angle is from upright.
class Balance : public GameScene {
    static constexpr double cartMass = 1, poleMass = 0.1, halfPole = 0.5, fullForce = 10;
    static constexpr double trackEnd = 2.4, steepest = 12 * std::numbers::pi / 180;

    void Start() override {
        // Steps of the other clocks would cost an agent more than the physics does.
        Time().PauseAll();
        SetClock(Time().AddClock("balance", Hz(50)));
        gravity = Param("gravity", 9.8);
        Rng& random = Random();
        x = Param("x", random.Real(-0.05, 0.05));
        speed = Param("speed", random.Real(-0.05, 0.05));
        angle = Param("angle", random.Real(-0.05, 0.05));
        spin = Param("spin", random.Real(-0.05, 0.05));
    }

    void Stop() override { Time().ResumeAll(); }

    void FixedUpdate() override {
        const InputReader input = Input();
        if (steps < 3 && IsBeingShown(input)) return LoadScene("balance-title");
        reward = fell ? 0 : 1;
        if (!fell) Move(std::clamp(input.Control("force") + input.Held(Key::Right) - input.Held(Key::Left), -1.0, 1.0));
        if (fell && input.Pressed(Key::Space)) LoadScene<Balance>();
        if (input.Pressed(Key::Q)) Quit();
        PauseOnEscape();
    }

    /// A front end begins by saying how large its screen is. An agent, which must not wait, has none.
    static bool IsBeingShown(const InputReader& input) {
        const auto isResize = [](const Event& event) { return event.kind == Event::Kind::Resize; };
        return RunningEdition() >= 3 && std::ranges::any_of(input.Events(), isResize);
    }

    /// One step of Euler's method.
    void Move(double newPush) {
        constexpr double mass = cartMass + poleMass, poleMoment = poleMass * halfPole;
        const double sine = Sin(angle), cosine = Cos(angle), dt = Dt();
        const double drive = (fullForce * newPush + poleMoment * spin * spin * sine) / mass;
        const double turning =
            (gravity * sine - cosine * drive) / (halfPole * (4.0 / 3 - poleMass / mass * cosine * cosine));
        x += speed * dt;
        speed += (drive - poleMoment / mass * turning * cosine) * dt;
        angle += spin * dt;
        spin += turning * dt;
        push = newPush;
        ++steps;
        fell = std::fabs(x) > trackEnd || std::fabs(angle) > steepest;
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(
            canvas, "Balance",
            fmt::format("steps {:4}   x {:+.2f} m   angle {:+5.1f}°", steps, x, angle * 180 / std::numbers::pi),
            {{"←→", "push"}, {"q", "quit"}, {"esc", "pause"}});
        Pixels pixels{body, Pixels::Kind::HalfBlocks};
        const double scale = std::min(pixels.Width() / (2 * trackEnd + 0.8), pixels.Height() / 2.0);
        const auto at = [&](double across, double up) {
            const auto within = [](double pixel) {
                return static_cast<int>(std::lround(std::clamp(pixel, -1e4, 1e4)));
            };
            return Point{within(pixels.Width() / 2.0 + across * scale), within(pixels.Height() * 0.7 - up * scale)};
        };
        pixels.Line(at(-trackEnd, -0.2), at(trackEnd, -0.2), palette::faint);
        for (const double end : {-trackEnd, trackEnd}) pixels.Line(at(end, -0.2), at(end, 0), palette::muted);
        const Point hinge = at(x, 0), half = at(0.25, -0.14) - at(0, 0);
        pixels.Fill({hinge.x - half.x, hinge.y, 2 * half.x + 1, half.y + 1}, palette::cyan);
        pixels.Line(hinge, at(x + 2 * halfPole * Sin(angle), 2 * halfPole * Cos(angle)),
                    fell ? palette::red : palette::gold);

        if (fell) {
            body.Text(body.Width() / 2, 1, "It fell. Press space to try again.", palette::red, Align::Center);
        } else if (push != 0) {
            body.Text(hinge.x, at(0, -0.2).y / 2 + 1, push < 0 ? "←" : "→", palette::green);
        }
    }

    double x = 0, speed = 0, angle = 0, spin = 0, push = 0, gravity = 0;
    /// 1 for each step up to the one in which it falls.
    int reward = 0, steps = 0;
    bool fell = false;
    TACTUS_STATE(Balance, GameScene, x, speed, angle, spin, push, gravity, reward, steps, fell)
};

/// The pole falls within a second, so a person reads the rules first.
class BalanceTitle : public GameScene {
    void Start() override {}

    void FixedUpdate() override {
        if (PauseOnEscape()) return;
        if (Input().Pressed(Key::Q)) return Quit();
        for (const Key key : {Key::Space, Key::Enter, Key::Left, Key::Right}) {
            if (Input().Pressed(key)) LoadScene<Balance>();
        }
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "Balance", "", {{"space", "begin"}, {"q", "quit"}, {"esc", "pause"}});
        const int x = body.Width() / 2, y = body.Height() / 2;
        DrawBanner(body, x, y - 5, "BALANCE", palette::gold, palette::cyan);
        body.Text(x, y, "Push the cart with ← and → to keep the pole upright.", palette::text, Align::Center);
        body.Text(x, y + 2, "Press space to begin.", palette::gold, Align::Center);
    }

    TACTUS_STATE(BalanceTitle, GameScene)
};

}  // namespace

void AddBalance(Game& game) {
    game.AddScene<Balance>("balance");
    game.AddScene<BalanceTitle>("balance-title");
    game.DescribeScene("balance-title", "Keep a pole upright on a cart: the classic task for an agent", "Balance");
    game.AddControl("force", -1, 1);
}

}  // namespace scenes
