#include <fmt/format.h>

#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>
#include <scenes/lander/moon.hpp>
#include <tactus/tactus.hpp>

namespace scenes {
namespace {

using namespace tactus;

const Action launch{"fly", {Key::Space, Key::Enter}};
const Axis steering;

class LanderTitle : public GameScene {
    void Start() override {}

    void FixedUpdate() override {
        if (launch.Pressed(Input())) LoadScene("lander-flight");
        if (Input().Pressed(Key::Q)) Quit();
        PauseOnEscape();
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "Lander", "", {{"space", "start"}, {"q", "quit"}, {"esc", "pause"}});
        MoonView view{body, Time().Time(Clock::Gameplay)};
        view.Pad(moon::width / 2);
        view.Craft({moon::width / 2, 9}, {0, 1});

        const Rect words = Rect{0, 0, body.Width(), body.Height() / 2 + 2}.Centered(44, 6);
        body.Fill(words, " ");
        DrawBanner(body, body.Width() / 2, words.y, "LANDER", palette::cyan, palette::violet);
        body.Text(body.Width() / 2, words.y + 4, fmt::format("Come down on the pad at under {} m/s.", moon::safeSpeed),
                  palette::text, Align::Center);
    }

    TACTUS_STATE(LanderTitle, GameScene)
};

class LanderFlight : public GameScene {
    void Start() override {
        gravity = Param("gravity", 1.62);
        fuel = tank = Param("fuel", 20.0);
        pad = Random("pad").Real(70, 110);
    }

    void FixedUpdate() override {
        thrust = {2.0 * steering.Held(Input()).x, steering.up.Held(Input()) ? 5.0 : 0.0};
        if (fuel == 0) thrust.setZero();
        fuel = std::max(0.0, fuel - thrust.cwiseAbs().sum() / 5 * Dt());
        velocity += (thrust - Vector2d{0, gravity}) * Dt();
        position += velocity * Dt();
        position.x() -= moon::width * std::floor(position.x() / moon::width);

        PauseOnEscape();
        if (position.y() <= 0) {
            const bool onPad = std::fabs(position.x() - pad) <= moon::padHalfWidth;
            const double miss = std::max(std::fabs(position.x() - pad) - moon::padHalfWidth, 0.0) / 4 +
                                std::max(velocity.norm() - moon::safeSpeed, 0.0);
            Sometimes(onPad && velocity.norm() < moon::safeSpeed, "a soft landing", miss);
            LoadScene("lander-result", {{"on_pad", onPad},
                                        {"landed", onPad && velocity.norm() < moon::safeSpeed},
                                        {"speed", velocity.norm()},
                                        {"fuel_left", fuel},
                                        {"craft_x", position.x()},
                                        {"pad_x", pad}});
        }
        if (Input().Pressed(Key::Q)) Quit();
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "Lander",
                                fmt::format("height {:5.1f} m   across {:+5.1f} m/s   up {:+5.1f} m/s", position.y(),
                                            velocity.x(), velocity.y()),
                                {{"↑", "thrust"}, {"←→", "steer"}, {"q", "quit"}, {"esc", "pause"}});
        MoonView view{body, Time().Time(Clock::Gameplay)};
        view.Pad(pad);
        view.Path(position, velocity, gravity);
        view.Craft(position, thrust);

        const double speed = velocity.norm();
        DrawGauge(body, 0, fmt::format(" fuel {:4.1f} ", fuel), fuel / tank,
                  fuel < tank / 4 ? palette::red : palette::gold);
        DrawGauge(body, 1, fmt::format("speed {:4.1f} ", speed), speed / (4 * moon::safeSpeed),
                  speed < moon::safeSpeed ? palette::green : palette::red);
    }

    static void DrawGauge(Canvas& body, int row, const std::string& label, double fraction, Color color) {
        const int x = body.Width() - 15;
        body.Text(x - 1, row, label, color, Align::Right);
        body.Fill({x, row, 14, 1}, "━", palette::faint);
        body.Fill({x, row, fraction > 0 ? static_cast<int>(std::ceil(std::min(fraction, 1.0) * 14)) : 0, 1}, "━",
                  color);
    }

    Vector2d position{40, 55}, velocity{5, 0}, thrust;
    double gravity = 0, fuel = 0, tank = 0, pad = 0;
    TACTUS_STATE(LanderFlight, GameScene, position, velocity, thrust, gravity, fuel, tank, pad)
};

class LanderResult : public GameScene {
    void Start() override {
        onPad = Param("on_pad", false);
        landed = Param("landed", false);
        speed = Param("speed", 0.0);
        fuel = Param("fuel_left", 0.0);
        x = Param("craft_x", 40.0);
        pad = Param("pad_x", 90.0);
    }

    void FixedUpdate() override {
        age += Dt();
        if (launch.Pressed(Input())) LoadScene("lander-flight");
        if (Input().Pressed(Key::Q)) Quit();
        PauseOnEscape();
    }

    void Render(Canvas& canvas) const override {
        Canvas body = DrawFrame(canvas, "Lander", "", {{"space", "fly again"}, {"q", "quit"}, {"esc", "pause"}});
        const bool whole = speed < moon::safeSpeed;
        MoonView view{body, Time().Time(Clock::Gameplay)};
        view.Pad(pad);
        whole ? view.Craft({x, 0}, {0, 0}) : view.Wreck(x, age);
        if (landed) view.Flag(x);

        const Color color = landed ? palette::green : whole ? palette::gold : palette::red;
        Canvas panel = DrawPanel(body, Rect{0, 0, body.Width(), body.Height() * 2 / 3}.Centered(42, 5), {}, color);
        panel.Text(panel.Width() / 2, 0,
                   landed  ? "L A N D E D"
                   : onPad ? "C R A S H E D"
                           : "M I S S E D   T H E   P A D",
                   Bold(color), Align::Center);
        panel.Text(panel.Width() / 2, 2, fmt::format("at {:.1f} m/s, with {:.1f} fuel left", speed, fuel),
                   palette::text, Align::Center);
    }

    bool onPad = false, landed = false;
    double speed = 0, fuel = 0, x = 0, pad = 0, age = 0;
    TACTUS_STATE(LanderResult, GameScene, onPad, landed, speed, fuel, x, pad, age)
};

}  // namespace

void AddLander(Game& game) {
    game.AddScene<LanderTitle>("lander");
    game.DescribeScene("lander", "Thrust against gravity, and land gently on the pad", "Lander");
    game.AddScene<LanderFlight>("lander-flight");
    game.AddScene<LanderResult>("lander-result");
    game.AddGoal("a soft landing", {"lander", "lander-flight"});
}

}  // namespace scenes
