// The parts of the Windows console that call nothing of Windows. The numbers are those of Microsoft's reference.

#include <boost/test/unit_test.hpp>

#include <tactus/core/text.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/terminal/console.hpp>

namespace tactus::test {
namespace {

using detail::ConsoleCell;
using detail::ConsoleCells;
using detail::ConsoleKey;
using detail::ConsoleMouse;

template <class Record>
std::string EventsOfRecords(const std::vector<Record>& records) {
    detail::ConsoleInput input;
    std::vector<std::string> lines;
    for (const Record& record : records) {
        for (const Event& event : input.Take(record)) {
            detail::Validate(event);
            lines.push_back(event.kind == Event::Kind::Text ? event.text : detail::DescribeEvent(event));
        }
    }
    return detail::Join(lines);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(windows_console)

BOOST_AUTO_TEST_CASE(keys_go_by_their_place_and_text_by_the_layout) {
    const std::vector<std::pair<std::vector<ConsoleKey>, std::string>> cases{
        {{{true, 'A', 0x1E, u'a'}, {true, 'A', 0x1E, u'a', 0, 2}, {false, 'A', 0x1E, u'a'}},
         "press a, a, repeat a, a, repeat a, a, release a"},
        // The Enter that started the program.
        {{{false, 0x0D, 0x1C, u'\r'}}, ""},
        // A French keyboard, and its AltGr.
        {{{true, 'Z', 0x11, u'z'}}, "press w, z"},
        {{{true, 'E', 0x12, u'€', 0x9}}, "press e, €"},
        {{{true, 'U', 0x16, u'\x15', 0x8}}, "press ctrl+u"},
        {{{true, 'X', 0x2D, u'x', 0x2}}, "press alt+x"},
        {{{true, 0xBF, 0x35, u'?', 0x10}}, "press shift+slash, ?"},
        // The keypad with and without Num Lock, F12, and the key that turns the volume up.
        {{{true, 0x68, 0x48, u'8', 0x20}, {true, 0x26, 0x48}, {true, 0x7B, 0x58}, {true, 0xAF, 0x30, 0, 0x100}},
         "press 8, 8, press up, press f12"},
        // A Korean input method.
        {{{true, 0, 0, u'한'}, {false, 0, 0, u'한'}, {true, 0, 0, u'ㅈ'}}, "한, press w, release w, ㅈ"},
        // Halves of a character: together, and each alone.
        {{{true, 0, 0, 0xD83D}, {false, 0, 0, 0xD83D}, {true, 0, 0, 0xDE80}}, "🚀"},
        {{{true, 0, 0, 0xDE80}, {true, 0, 0, 0xD83D}, {true, 0, 0, u'é'}, {true, 0, 0, 0xDE80}}, "é"},
        {{{true, 0x12, 0x38, 0, 0x2}, {false, 0x12, 0x38, u'ñ'}}, "press alt+alt, release alt, ñ"},
    };
    for (const auto& [records, expected] : cases) {
        std::string events = EventsOfRecords(records);
        BOOST_TEST(events == expected);
    }
}

BOOST_AUTO_TEST_CASE(the_mouse_gives_changes_and_whole_notches) {
    BOOST_TEST(
        EventsOfRecords<ConsoleMouse>(
            {{{1, 2}, 1}, {{1, 2}, 1, 1}, {{3, 2}, 1, 1}, {{3, 2}, 2, 0, 0x8}, {{-4, 2}, 6}}) ==
        "press mouseleft 1 2, mouse 3 2, release ctrl+mouseleft 3 2, press ctrl+mouseright 3 2, press mousemiddle 0 2");
    constexpr std::uint32_t halfAway = 60U << 16U, twoTowards = (0x10000U - 240) << 16U;
    BOOST_TEST(EventsOfRecords<ConsoleMouse>(
                   {{{}, halfAway, 4}, {{}, halfAway, 4}, {{}, twoTowards, 4}, {{}, twoTowards, 8}}) ==
               "wheel -1 0 0, wheel 2 0 0");
}

BOOST_AUTO_TEST_CASE(only_changed_cells_are_written_and_a_wide_character_fills_two) {
    ConsoleCells cells{{.plain = 0x17}};
    Canvas canvas{8, 2};
    BOOST_TEST(cells.Write(canvas).size() == 2U);
    BOOST_TEST(cells.Write(canvas).empty());

    canvas.Text(1, 1, "한a", Color{0xff0000});
    canvas.Text(6, 1, "🚀", Style{}.With(Attributes::Reverse));
    const std::vector<ConsoleCells::Run> runs = cells.Write(canvas);
    BOOST_TEST_REQUIRE(runs.size() == 2U);
    BOOST_TEST((runs[0].start == Point{1, 1} && runs[1].start == Point{6, 1}));
    BOOST_TEST((runs[0].cells == std::vector<ConsoleCell>{{u'한', 0x11C}, {u'한', 0x21C}, {u'a', 0x1C}}));
    BOOST_TEST((runs[1].cells == std::vector<ConsoleCell>{{u'？', 0x171}, {u'？', 0x271}}));

    cells.Forget();
    BOOST_TEST(cells.Write(canvas).at(1).cells.size() == 8U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
