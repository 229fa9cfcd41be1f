#include <filesystem>
#include <fstream>

#include <boost/test/unit_test.hpp>
#include <examples/window/window.hpp>
#include <unistd.h>

#include <tactus/program.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/script.hpp>

using namespace tactus;

namespace {

/// What the linker's --wrap lets the tests see and set. X11 has one pixel in a point, so a higher density is pretended.
struct SdlSpy {
    int density = 1;
    int sounds = 0;
    std::vector<std::uint32_t> pixels = std::vector<std::uint32_t>(std::size_t{800} * 480);

    [[nodiscard]] std::uint32_t At(std::size_t x, std::size_t y) const { return pixels[800 * y + x] & 0xffffffU; }
} sdlSpy;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int __real_SDL_GetRendererOutputSize(SDL_Renderer* renderer, int* width, int* height);
int __real_SDL_QueueAudio(SDL_AudioDeviceID device, const void* samples, Uint32 size);
void __real_SDL_RenderPresent(SDL_Renderer* renderer);

int __wrap_SDL_GetRendererOutputSize(SDL_Renderer* renderer, int* width, int* height) {
    const int status = __real_SDL_GetRendererOutputSize(renderer, width, height);
    *width *= sdlSpy.density;
    return status;
}
int __wrap_SDL_QueueAudio(SDL_AudioDeviceID device, const void* samples, Uint32 size) {
    const int status = __real_SDL_QueueAudio(device, samples, size);
    if (status == 0) ++sdlSpy.sounds;
    return status;
}
void __wrap_SDL_RenderPresent(SDL_Renderer* renderer) {
    SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_ARGB8888, sdlSpy.pixels.data(), 4 * 800);
    __real_SDL_RenderPresent(renderer);
}
}
// NOLINTEND(readability-identifier-naming)

namespace {

class VirtualPad {
public:
    VirtualPad()
        : stick(SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                           SDL_CONTROLLER_BUTTON_MAX, 0))) {
        BOOST_TEST_REQUIRE(stick != nullptr, SDL_GetError());
    }

    void Hold(SDL_GameControllerButton button, bool isDown = true) {
        SDL_JoystickSetVirtualButton(stick, button, isDown ? 1 : 0);
    }
    void Lean(SDL_GameControllerAxis axis, Sint16 value) { SDL_JoystickSetVirtualAxis(stick, axis, value); }
    void Unplug() {
        for (int device = 0; device < SDL_NumJoysticks(); ++device) {
            if (SDL_JoystickGetDeviceInstanceID(device) == SDL_JoystickInstanceID(stick))
                SDL_JoystickDetachVirtual(device);
        }
        SDL_JoystickClose(stick);
    }

private:
    SDL_Joystick* stick;
};

/// An open window on a game that the test runs by hand.
struct WindowRig : SessionView {
    WindowRig() {
        sdlSpy = {};
        manager.LoadScene("coins");
        const auto send = [this](const Event& event) {
            if (event.kind != Event::Kind::Focus && event.kind != Event::Kind::MouseMove)
                sent += (sent.empty() ? "" : ", ") + detail::DescribeEvent(event);
        };
        window.Open({.send = send, .suspend = {}, .leave = [this] { sent += "left"; }});
        BOOST_TEST(Sent() == "resize 80 24");
    }
    ~WindowRig() override { window.Close(); }

    void DrawOverlay(Canvas& /*canvas*/) override {}
    const SceneManager& Manager() override { return manager; }

    /// A pad that one poll has opened is read in the next.
    std::string Sent() {
        window.Poll();
        window.Poll();
        return std::exchange(sent, {});
    }

    Game game = coins::MakeGame();
    SceneManager manager{game};
    coins::Window window;
    std::string sent;
};

/// Leans a pad towards the coin, and closes the window once that has been heard.
struct PlayedWindow : coins::Window {
    void Show(SessionView& view) override {
        Window::Show(view);
        if (!pad) pad.emplace();
        if (view.Manager().Now() > 100ms) pad->Lean(SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
        SDL_Event closing{.type = SDL_QUIT};
        if (sdlSpy.sounds > 0 || view.Manager().Now() > 20s) SDL_PushEvent(&closing);
    }

    std::optional<VirtualPad> pad;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(sdl_window)

BOOST_FIXTURE_TEST_CASE(an_unplugged_pad_lets_go_once_and_comes_back_as_the_same_player, WindowRig) {
    VirtualPad first, second;
    BOOST_TEST(Sent().empty());
    first.Hold(SDL_CONTROLLER_BUTTON_A);
    first.Lean(SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MAX);
    BOOST_TEST(Sent() == "press space, set x 1");
    first.Unplug();
    BOOST_TEST(Sent() == "release space, set x 0");

    second.Hold(SDL_CONTROLLER_BUTTON_DPAD_UP);
    BOOST_TEST(Sent() == "p2 press up");
    first = VirtualPad{};
    BOOST_TEST(Sent().empty());
    first.Hold(SDL_CONTROLLER_BUTTON_A);
    second.Hold(SDL_CONTROLLER_BUTTON_DPAD_UP, false);
    BOOST_TEST(Sent() == "press space, p2 release up");
}

BOOST_AUTO_TEST_CASE(the_dead_zone_is_round, *boost::unit_test::tolerance(1e-3)) {
    BOOST_TEST(coins::StickOf(3277, 3277).isZero(0));
    const Vector2d steep = coins::StickOf(3277, 29490);
    BOOST_TEST(steep.y() / steep.x() == 9.0);
    // (√0.82 - 0.2) / 0.8
    BOOST_TEST(steep.norm() == 0.8819);
    const Vector2d corner = coins::StickOf(-32768, -32768);
    BOOST_TEST(corner.x() == -0.7071);
    BOOST_TEST(corner.y() == -0.7071);
}

BOOST_FIXTURE_TEST_CASE(a_click_finds_the_same_cell_at_any_density, WindowRig) {
    for (const std::size_t density : {1U, 2U}) {
        sdlSpy.density = static_cast<int>(density);
        window.Show(*this);
        // The coin is at 160, 200.
        BOOST_TEST(sdlSpy.At(160U * density, 200U * density) == 0xffc857U);
        SDL_Event click{};
        click.button = {.type = SDL_MOUSEBUTTONDOWN, .windowID = 1, .button = SDL_BUTTON_LEFT, .x = 105, .y = 50};
        SDL_PushEvent(&click);
        BOOST_TEST(Sent() == "press mouseleft 10 2");
    }
}

BOOST_FIXTURE_TEST_CASE(keys_go_by_their_place, WindowRig) {
    const auto push = [](Uint32 type, SDL_Scancode place, Uint8 repeat = 0) {
        SDL_Event event{};
        event.key = {.type = type, .repeat = repeat, .keysym = {.scancode = place, .sym = SDLK_z}};
        SDL_PushEvent(&event);
    };
    push(SDL_KEYDOWN, SDL_SCANCODE_W);
    push(SDL_KEYDOWN, SDL_SCANCODE_W, 1);
    push(SDL_KEYUP, SDL_SCANCODE_W);
    for (const auto place : {SDL_SCANCODE_9, SDL_SCANCODE_0, SDL_SCANCODE_F3, SDL_SCANCODE_MUTE})
        push(SDL_KEYDOWN, place);
    BOOST_TEST(Sent() == "press w, repeat w, release w, press 9, press 0, press f3");
}

BOOST_FIXTURE_TEST_CASE(a_runner_is_drawn_between_its_last_two_steps, WindowRig) {
    manager.Feed(Event::Press(Key::Right));
    manager.Feed(Event::Press(Key::Space));
    // One step of 50 ms at 500 points a second takes it from 160 to 185, and a fifth of the next has passed.
    manager.RunFrame(60ms);
    window.Show(*this);
    std::vector<std::size_t> lit;
    for (std::size_t x = 0; x < 800; ++x) {
        if (sdlSpy.At(x, 400) == 0x62d6e8) lit.push_back(x);
    }
    BOOST_TEST_REQUIRE(!lit.empty());
    BOOST_TEST(std::abs(static_cast<double>(lit.front() + lit.back() + 1) / 2 - 165) <= 1);
}

BOOST_FIXTURE_TEST_CASE(an_output_sounds_once_whether_or_not_it_was_predicted, WindowRig) {
    using enum SceneOutput::Status;
    const auto soundsAfter = [&](SceneOutput::Status status, bool wasPredicted) {
        window.Hear({"beep", "550", status, wasPredicted});
        return sdlSpy.sounds;
    };
    BOOST_TEST(soundsAfter(Predicted, false) == 1);
    BOOST_TEST(soundsAfter(Confirmed, true) == 1);
    BOOST_TEST(soundsAfter(Cancelled, true) == 1);
    BOOST_TEST(soundsAfter(Confirmed, false) == 2);
}

BOOST_AUTO_TEST_CASE(a_game_with_a_pad_is_recorded_and_then_replayed_with_its_sound) {
    const Game game = coins::MakeGame();
    const std::string path = std::filesystem::temp_directory_path() / ("coins-" + std::to_string(getpid()));
    const auto soundsOf = [&](FrontEnd&& window, const std::vector<const char*>& words) {
        sdlSpy = {};
        BOOST_TEST(Main(game, static_cast<int>(words.size()), words.data(), window) == 0);
        return sdlSpy.sounds;
    };
    const int played = soundsOf(PlayedWindow{}, {"coins", "play", "--record", path.c_str()});
    BOOST_TEST(played > 0);
    BOOST_TEST(soundsOf(coins::Window{}, {"coins", "replay", path.c_str(), "--speed", "8"}) == played);
    std::filesystem::remove(path);
}

BOOST_AUTO_TEST_SUITE_END()
