#include <fmt/format.h>

#include <scenes/camera/room.hpp>
#include <scenes/common/game_scene.hpp>
#include <scenes/common/look.hpp>
#include <scenes/game.hpp>

namespace camera {
namespace {

using namespace tactus;
using namespace scenes;

class Camera;

/// Rests at an angle, and tilts after the pointer.
class Looking : public State<Camera> {
protected:
    Looking(Vector3d degrees, bool isMain) : degrees(std::move(degrees)), isMain(isMain) {}

private:
    void FixedUpdate() override;

    Vector3d degrees;
    bool isMain;
};

class Main : public Looking {
public:
    static Vector3d Degrees() { return {0, 0, 0}; }
    Main() : Looking(Degrees(), true) {}
};

class Module : public Looking {
public:
    static Vector3d Degrees() { return {15, 180, 0}; }
    Module() : Looking(Degrees(), false) {}
};

/// Turns from wherever the camera is to where one of the other two rests.
class Rotation : public State<Camera> {
public:
    explicit Rotation(bool toModule = false) : toModule(toModule) {}

private:
    void Enter() override {
        StartCoroutine([this] { return Turn(); });
    }
    Task Turn();

    bool toModule;
    TACTUS_STATE(Rotation, State, toModule)
};

Quaterniond FromDegrees(const Vector3d& degrees) { return FromEuler(degrees * Radians(1)); }

class Camera : public GameScene {
public:
    /// Where the player points, from -1 to 1 with y upwards.
    [[nodiscard]] Vector2d Aim() const {
        const Point keys = arrows.Held(Input());
        return keys == Point{} ? mouse : Vector2i{keys.x, -keys.y}.cast<double>();
    }

    [[nodiscard]] bool IsButtonPressed() const {
        const bool clicked = Input().Pressed(Key::MouseLeft) && Button(Input().ScreenSize()).Contains(Input().Mouse());
        return clicked || Input().Pressed(Key::Space) || Input().Pressed(Key::Enter);
    }

    Quaterniond rotation = Quaterniond::Identity();
    /// The aim, smoothed.
    Vector2d pointer;
    /// The degrees of tilt at the edge of the screen.
    double range = 0;

private:
    static Rect Button(Size screen) { return {screen.width / 2 - 12, screen.height - 4, 24, 3}; }

    void Start() override {
        range = Param("range", 15.0);
        mode.ChangeTo<Main>();
    }

    void FixedUpdate() override {
        const Size screen = Input().ScreenSize();
        const auto fromCenter = [](int cell, int cells) {
            return cells > 1 ? std::clamp(2.0 * cell / (cells - 1) - 1, -1.0, 1.0) : 0;
        };
        for (const Event& event : Input().Events()) {
            if (event.kind != Event::Kind::MouseMove) continue;
            mouse = {fromCenter(event.position.x, screen.width), -fromCenter(event.position.y, screen.height)};
        }
        mode.FixedUpdate();
        PauseOnEscape();
    }

    void Render(Canvas& canvas) const override {
        const Vector3d angles = ToEuler(rotation) * Degrees(1);
        const char* const name = mode.Is<Main>() ? "Main" : mode.Is<Module>() ? "Module" : "Rotation";
        Canvas body = DrawFrame(
            canvas, "Camera",
            fmt::format("{}   x {:6.1f}°   y {:6.1f}°   z {:6.1f}°", name, angles.x(), angles.y(), angles.z()),
            {{"mouse ←↑↓→", "look"}, {"space", "turn round"}, {"esc", "pause"}});
        DrawRoom(body, rotation, Time().Time(Clock::Gameplay));

        const bool turning = mode.Is<Rotation>();
        Canvas button =
            DrawPanel(canvas, Button({canvas.Width(), canvas.Height()}), {}, turning ? palette::faint : palette::gold);
        if (turning)
            return DrawBar(button, button.Bounds(), std::chrono::duration<double>{mode.TimeInState()}.count(),
                           palette::gold, palette::faint);
        button.Text(button.Width() / 2, 0, mode.Is<Main>() ? "To the module" : "To the main view", Bold(palette::gold),
                    Align::Center);
    }

    const Axis arrows;
    Vector2d mouse;
    StateMachine<Main, Module, Rotation> mode{*this};
    TACTUS_STATE(Camera, GameScene, mode, rotation, pointer, mouse, range)
};

void Looking::FixedUpdate() {
    constexpr double smoothing = 5;
    Camera& camera = Owner();
    camera.pointer = Lerp(camera.pointer, camera.Aim(), std::min(smoothing * Dt(), 1.0));
    camera.rotation = FromDegrees(degrees + Vector3d{-camera.pointer.y(), camera.pointer.x(), 0} * camera.range);
    if (camera.IsButtonPressed()) ChangeTo<Rotation>(isMain);
}

Task Rotation::Turn() {
    const InputBlock block = BlockInput();
    Camera& camera = Owner();
    const Curve gentle{{0, 0}, {0.8, 1.02}, {1, 1}};
    Tween<Quaterniond> turn{camera.rotation, FromDegrees(toModule ? Module::Degrees() : Main::Degrees()), 1s, gentle};
    co_await Play(turn, [&camera](const Quaterniond& rotation) { camera.rotation = rotation; });
    camera.pointer.setZero();
    toModule ? ChangeTo<Module>() : ChangeTo<Main>();
}

}  // namespace
}  // namespace camera

void scenes::AddCamera(tactus::Game& game) {
    game.AddScene<camera::Camera>("camera");
    game.DescribeScene("camera", "Look round a wireframe room, through a quaternion and a state machine", "Camera");
}
