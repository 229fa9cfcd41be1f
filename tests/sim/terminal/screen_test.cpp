#include <boost/test/unit_test.hpp>
#include <support/allocations.hpp>
#include <support/fake_time.hpp>
#include <support/probe.hpp>

#include <tactus/math/rng.hpp>
#include <tactus/pacing/runner.hpp>
#include <tactus/session/overlay.hpp>
#include <tactus/terminal/screen.hpp>

#include "emulator.hpp"

namespace tactus::test {
namespace {

using detail::ColorDepth;
using detail::ScreenWriter;

void Scribble(Canvas& canvas, Rng& rng) {
    constexpr std::array texts{"a",       "hello", "   ", "한글", "日本語x",
                               "e\u0301", "😀",    "⣿▀─", "ｶﾞ",   "\x1b[2J\a\u009b\n"};
    const auto color = [&] {
        return rng.Chance(0.4) ? Color{} : Color{static_cast<std::uint32_t>(rng.Int(0, 0xFFFFFF))};
    };
    if (rng.Chance(0.1)) canvas.Clear({{}, color()});
    for (auto count = rng.Int(0, 8); count > 0; --count) {
        const Style style{color(), color(), static_cast<Attributes>(rng.Chance(0.5) ? 0 : rng.Int(0, 63))};
        const Point place{static_cast<int>(rng.Int(-3, canvas.Width())),
                          static_cast<int>(rng.Int(-1, canvas.Height()))};
        canvas.Text(place.x, place.y, texts.at(static_cast<std::size_t>(rng.Int(0, 9))), style);
    }
}

/// The bytes for one "x" in this style, after the screen has been cleared.
std::string Styled(ColorDepth depth, Style style) {
    ScreenWriter writer{depth};
    Canvas canvas{4, 1};
    writer.Write(canvas);
    canvas.Text(0, 0, "x", style);
    return std::string{writer.Write(canvas).substr(std::string_view{"\x1b[1;1H"}.size())};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(screen)

BOOST_AUTO_TEST_CASE(a_terminal_shows_the_canvas_after_any_frames_and_sizes) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Rng rng{seed};
        ScreenWriter writer{ColorDepth::Full};
        Canvas canvas{14, 5};
        Emulator emulator{14, 5};
        for (int frame = 0; frame < 100; ++frame) {
            if (rng.Chance(0.05)) {
                canvas.Resize(static_cast<int>(rng.Int(2, 20)), static_cast<int>(rng.Int(1, 6)));
                emulator.Resize(canvas.Width(), canvas.Height());
            }
            Scribble(canvas, rng);
            emulator.Take(writer.Write(canvas));
            BOOST_TEST_REQUIRE(emulator.Difference(canvas) == "",
                               "seed " << seed << ": " << emulator.Difference(canvas));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_screen_that_shrinks_to_nothing_and_grows_is_painted_whole) {
    Emulator emulator{80, 24};
    detail::Screen screen{ColorDepth::Full, [&](std::string_view bytes) {
                              emulator.Take(bytes);
                              return bytes.size();
                          }};
    for (const Size size : {Size{80, 24}, {10, 3}, {0, 0}, {80, 24}}) {
        if (size.width > 0) emulator.Resize(size.width, size.height);
        emulator.Take("\x1b[Hleft by the terminal");
        Canvas& canvas = screen.NewFrame(size);
        canvas.Text(5, 2, "한글 at the edge");
        canvas.Text(77, 23, "corner");
        BOOST_TEST(screen.Flush());
        BOOST_TEST(emulator.Difference(canvas) == "");
    }
}

BOOST_AUTO_TEST_CASE(an_unchanged_frame_writes_nothing_and_a_moved_character_at_most_40_bytes) {
    ScreenWriter writer{ColorDepth::Full};
    Canvas canvas{200, 60};
    const auto frame = [&](int x, int y) {
        canvas.Clear();
        canvas.Text(x, y, "@", Color{0xFFEEDD});
        canvas.Text(0, 59, "a status line that is drawn last", Color{0xAABBCC});
        return writer.Write(canvas).size();
    };
    frame(198, 57);
    BOOST_TEST(frame(198, 57) == 0U);
    BOOST_TEST(frame(199, 58) <= 40U);
    BOOST_TEST(frame(100, 10) <= 40U);
}

BOOST_AUTO_TEST_CASE(a_large_change_is_synchronized) {
    Canvas canvas{80, 2};
    canvas.Fill(canvas.Bounds(), "#");
    const std::string bytes{ScreenWriter{ColorDepth::Full}.Write(canvas)};
    BOOST_TEST((bytes.starts_with("\x1b[?2026h") && bytes.ends_with("\x1b[?2026l")));
}

BOOST_AUTO_TEST_CASE(drawing_and_diffing_allocate_nothing) {
    std::size_t sent = 0;
    detail::Screen screen{ColorDepth::Full, [&](std::string_view bytes) { return sent = bytes.size(); }};
    screen.NewFrame({200, 60});
    screen.Flush();
    const std::size_t before = Allocations();
    for (std::uint32_t frame = 0; frame < 2; ++frame) {
        Canvas& canvas = screen.NewFrame({200, 60});
        for (std::uint32_t cell = 0; cell < 200 * 60; ++cell) {
            const Color color{(cell + frame) * 0x010305 | 0x808080};
            canvas.Text(static_cast<int>(cell % 200), static_cast<int>(cell / 200), "▀", {color, color});
        }
        screen.Flush();
    }
    const std::size_t allocations = Allocations() - before;
    BOOST_TEST(allocations == 0U);
    BOOST_TEST(sent > 200U * 60 * 30);
}

BOOST_AUTO_TEST_CASE(the_environment_says_how_many_colours_there_are) {
    using detail::ChooseColorDepth;
    BOOST_TEST((ChooseColorDepth("xterm-256color", "truecolor", "") == ColorDepth::Full));
    BOOST_TEST((ChooseColorDepth("xterm-kitty", "", "") == ColorDepth::Full));
    BOOST_TEST((ChooseColorDepth("tmux-256color", "", "") == ColorDepth::Indexed));
    BOOST_TEST((ChooseColorDepth("linux", "", "") == ColorDepth::Sixteen));
    BOOST_TEST((ChooseColorDepth("xterm-kitty", "truecolor", "1") == ColorDepth::None));
}

BOOST_AUTO_TEST_CASE(colours_are_written_as_the_terminal_can_show_them) {
    const Style style = Bold({Color{0xFF8700}, Color{0x000087}});
    BOOST_TEST(Styled(ColorDepth::Full, style) == "\x1b[1;38;2;255;135;0;48;2;0;0;135mx");
    BOOST_TEST(Styled(ColorDepth::Indexed, style) == "\x1b[1;38;5;208;48;5;18mx");
    BOOST_TEST(Styled(ColorDepth::Sixteen, style) == "\x1b[1;93;44mx");
    BOOST_TEST(Styled(ColorDepth::None, style) == "\x1b[1mx");
    BOOST_TEST(Styled(ColorDepth::None, {Color{0x000000}, Color{0xFFFF00}}) == "\x1b[7mx");
    BOOST_TEST(Styled(ColorDepth::Sixteen, {Color{0x383838}, Color{0x101010}}) == "\x1b[90;40mx");
}

BOOST_AUTO_TEST_CASE(each_colour_of_xterms_palette_is_its_own_nearest) {
    constexpr std::array<std::uint8_t, 6> levels{0x00, 0x5F, 0x87, 0xAF, 0xD7, 0xFF};
    for (std::size_t index = 16; index < 256; ++index) {
        const std::size_t cube = index - 16;
        const auto grey = static_cast<std::uint8_t>(8 + 10 * (index - 232));
        const Color color = index < 232 ? Color{levels.at(cube / 36), levels.at(cube / 6 % 6), levels.at(cube % 6)}
                                        : Color{grey, grey, grey};
        BOOST_TEST(detail::NearestOf256(color) == static_cast<int>(index));
    }
}

BOOST_FIXTURE_TEST_CASE(a_slow_terminal_misses_frames_and_the_simulation_keeps_time, ProbeRig) {
    a.render = [](const Probe& probe, Canvas& canvas) {
        for (int y = 0; y < 24; ++y) canvas.Text(y, y, std::to_string(probe.Tick() * 1111), Color{0x102030U * y});
    };
    manager.LoadScene("a");
    boost::asio::io_context context;
    const auto wall = std::make_shared<FakeTime>(context);
    Emulator emulator{80, 24};
    std::string received;
    std::size_t room = 0;
    detail::Screen screen{ColorDepth::Full, [&](std::string_view bytes) {
                              bytes = bytes.substr(0, std::exchange(room, 0));
                              received += bytes;
                              return bytes.size();
                          }};
    Runner runner{context.get_executor(), manager, {.fps = Hz(50), .until = 4s}, wall};
    runner.OnFrame([&](const FrameResult&) {
        const bool stalled = manager.Now() > 2s;
        room = stalled ? 0 : 100;
        manager.Render(screen.NewFrame({80, 24}));
        screen.Flush();
    });
    runner.Start([](const RunResult& result) { BOOST_TEST(Ms(result.dropped) == 0); });
    wall->Run();
    BOOST_TEST(Ms(wall->Elapsed()) == 4000);
    BOOST_TEST(time.Ticks(Clock::Gameplay) == 200U);

    // What is still to come is the rest of one frame, and the newest.
    const std::size_t before = received.size();
    do {
        room = 100;
    } while (!screen.Flush());
    Canvas newest{80, 24};
    manager.Render(newest);
    BOOST_TEST(received.size() - before < 2 * ScreenWriter{ColorDepth::Full}.Write(newest).size());
    emulator.Take(received);
    BOOST_TEST(emulator.Difference(newest) == "");
}

BOOST_FIXTURE_TEST_CASE(the_overlay_says_who_holds_each_clock, ProbeRig) {
    manager.LoadScene("a");
    const Clock child = time.AddClock("적\x1b[2J", Hz(30000, 1001), Clock::Gameplay);
    time.SetTimeScale(child, 0.5);
    manager.Advance(1s);
    const PauseHold hold = time.Hold(Clock::Gameplay, "menu");
    time.Pause(Clock::Gameplay);
    detail::FrameMeter meter;
    meter.Add({.length = 250ms, .dropped = 1500ms}, 3ms);
    meter.Add({.length = 50ms}, 1ms);
    Canvas canvas{59, 9};
    detail::DrawClocks(canvas, manager, meter.Describe());
    BOOST_TEST(canvas.ToText() ==
               "╭─ a ─────────────────────────────────────────────────────╮\n"
               "│ frame 150.0 ms, longest 250.0 ms                        │\n"
               "│ work 2.00 ms a frame, dropped 1.50 s                    │\n"
               "│ clock       rate      scale  ticks  paused by           │\n"
               "│ Gameplay    50 Hz     1      50     menu, Pause ×1      │\n"
               "│ UI          25 Hz     1      25                         │\n"
               "│ Background  10 Hz     1      10                         │\n"
               "│ 적\uFFFD[2J      29.97 Hz  0.5    14     its parent or scene │\n"
               "╰─────────────────────────────────────────────────────────╯\n");
    Canvas small{30, 6};
    detail::DrawClocks(small, manager, {});
    BOOST_TEST(small.ToText().find("and 2 more") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(vte_has_colour_and_the_dec_terminals_have_none) {
    BOOST_TEST((detail::ChooseColorDepth("vte-256color", "", "") == detail::ColorDepth::Indexed));
    BOOST_TEST((detail::ChooseColorDepth("vte", "", "") == detail::ColorDepth::Sixteen));
    BOOST_TEST((detail::ChooseColorDepth("vt220", "", "") == detail::ColorDepth::None));
}

}  // namespace tactus::test
