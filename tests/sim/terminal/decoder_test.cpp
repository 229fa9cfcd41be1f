#include <boost/test/unit_test.hpp>
#include <support/probe.hpp>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/terminal/input_decoder.hpp>

namespace tactus::test {
namespace {

using detail::InputDecoder;

constexpr std::string_view kittyAnswer = "\x1b[?31u";

std::string Described(const std::vector<Event>& events) {
    std::vector<std::string> lines;
    lines.reserve(events.size());
    for (const Event& event : events) lines.push_back(detail::DescribeEvent(event));
    return detail::Join(lines);
}

std::string Decoded(std::string_view bytes) { return Described(InputDecoder{}.Feed(bytes, 0s)); }

/// The presses, repeats and releases of "d", as +, r and - with their milliseconds, for strokes at these.
std::string Holding(const std::vector<int>& strokes, std::chrono::nanoseconds hold = detail::defaultKeyHold) {
    InputDecoder decoder{hold};
    std::vector<std::string> log;
    for (int now = 0; now < 3000; ++now) {
        std::vector<Event> events;
        for (auto count = std::ranges::count(strokes, now); count > 0; --count) {
            std::ranges::copy(decoder.Feed("d", now * 1ms), std::back_inserter(events));
        }
        if (decoder.Deadline() == now * 1ms) events = decoder.Expire(now * 1ms);
        for (const Event& event : events) {
            if (detail::HasKey(event)) log.push_back("+-r"[static_cast<int>(event.kind)] + std::to_string(now));
        }
    }
    return detail::Join(log, " ");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(decoder)

BOOST_AUTO_TEST_CASE(each_terminals_sequences_give_their_events) {
    const std::vector<std::pair<std::string_view, std::string_view>> cases{
        {"a", R"(press a, type "a")"},
        {"?", R"(press shift+slash, type "?")"},
        {"\r\t\x7f", "press enter, press tab, press backspace"},
        {"\x01", "press ctrl+a"},
        {{"\0", 1}, "press ctrl+space"},
        {"\x1bx", "press alt+x"},
        {"\x1b[A\x1bOB\x1b[1;3C\x1b[1;8D", "press up, press down, press alt+right, press ctrl+alt+shift+left"},
        {"\x1b[H\x1b[4~\x1b[2~\x1b[3;5~\x1b[5~\x1b[6~",
         "press home, press end, press insert, press ctrl+delete, press pageup, press pagedown"},
        {"\x1bOP\x1b[13~\x1b[15~\x1b[17~\x1b[21~\x1b[23~\x1b[24~",
         "press f1, press f3, press f5, press f6, press f10, press f11, press f12"},
        {"\x1b[Z", "press shift+tab"},
        {"\x1b[[B", "press f2"},
        {"\x1b[3$\x1b[7^", "press shift+delete, press ctrl+home"},
        {"\x1b[27;5;13~", "press ctrl+enter"},
        {"\x1b[97;2;65u", R"(press shift+a, type "A")"},
        {"\x1b[97;65;65u", R"(press a, type "A")"},
        {"\x1b[97::113;;97u", R"(press q, type "a")"},
        {"\x1b[0;;54620:44544u", R"(type "한글")"},
        {"\x1b[27u\x1b[57414u\x1b[57419u\x1b[57448;5u", "press escape, press enter, press up, press ctrl+ctrl"},
        {"\x1b[<0;10;5M\x1b[<32;11;5M\x1b[<0;11;5m", "press mouseleft 9 4, mouse 10 4, release mouseleft 10 4"},
        {"\x1b[<18;1;1M\x1b[<35;99999;1M", "press ctrl+mouseright 0 0, mouse 32767 0"},
        {"\x1b[<64;3;4M\x1b[<65;3;4M", "wheel -1 2 3, wheel 1 2 3"},
        {"\x1b[M q!\x1b[M#q!", "press mouseleft 80 0, release mouseleft 80 0"},
        {"\x1b[O\x1b[I", "blur, focus"},
    };
    for (const auto& [bytes, events] : cases) BOOST_TEST(Decoded(bytes) == events);
}

BOOST_AUTO_TEST_CASE(a_sequence_is_one_key_however_the_reads_fall) {
    for (const auto& [bytes, expected] :
         {std::pair<std::string_view, Event>{"\x1b[1;5A", Event::Press(Key::Up, Modifiers::Ctrl)},
          {"한", Event::Text("한")}}) {
        for (unsigned cuts = 0; cuts < 1U << (bytes.size() - 1); ++cuts) {
            InputDecoder decoder;
            std::vector<Event> events;
            for (std::size_t start = 0, end = 1; end <= bytes.size(); ++end) {
                if (end < bytes.size() && (cuts >> (end - 1) & 1) == 0) continue;
                std::ranges::copy(decoder.Expire(end * 5ms), std::back_inserter(events));
                std::ranges::copy(decoder.Feed(bytes.substr(start, end - start), end * 5ms),
                                  std::back_inserter(events));
                start = end;
            }
            BOOST_TEST(Described(events) == Described({expected}));
        }
    }
}

BOOST_AUTO_TEST_CASE(what_is_not_understood_presses_no_key) {
    const std::string endless(5 * detail::limits::sequenceBytes, '1');
    for (const std::string& bytes : std::vector<std::string>{
             "\x1b[999z", "\x1b[?62;4c", "\x1b[24;80R", "\x1b[?2026;2$y", "\x1b]11;rgb:00/00/00\a", "\x1bP>|q\x1b\\",
             "\x1b_Gq\x1b\\", "\x1b[" + endless + "A", "\x1b]" + endless + "\a", "\x1b[99999999999999999999u",
             "\x1b[0;;27:155:55296u", "\x1b[<66;1;1M", "\x1b[<128;1;1M", "\x1b[113;9u", "\x1b[201~", "\u009b"}) {
        BOOST_TEST(Decoded(bytes + "a") == R"(press a, type "a")");
    }
    BOOST_TEST(Decoded("\x1b[1;\x1b[B") == "press down");
}

BOOST_AUTO_TEST_CASE(bytes_that_are_not_utf8_give_a_replacement_character) {
    for (const std::string bytes : {"\xff", "\x80", "\xed\x95", "\xc0\x9b", "\xed\xa0\x80"}) {
        BOOST_TEST(Decoded(bytes + "a") == "type \"\uFFFD\", press a, type \"a\"");
    }
}

BOOST_AUTO_TEST_CASE(a_lone_escape_is_a_key_after_a_short_wait) {
    InputDecoder decoder;
    BOOST_TEST(decoder.Feed("\x1b", 1s).empty());
    BOOST_TEST((decoder.Deadline() == 1050ms));
    BOOST_TEST(decoder.Expire(1050ms - 1ns).empty());
    BOOST_TEST(Described(decoder.Expire(1050ms)) == "press escape");
    BOOST_TEST(Decoded("\x1b\x1b[D") == "press escape, press left");
}

BOOST_FIXTURE_TEST_CASE(escape_arrives_while_gameplay_is_paused, ProbeRig) {
    a.onStep = [&](Probe& probe, Clock clock) {
        if (probe.Input().Pressed(Key::Escape) && clock == Clock::UI) Note(StepName(probe, clock));
    };
    manager.LoadScene("a");
    time.Pause(Clock::Gameplay);
    InputDecoder decoder;
    decoder.Feed("\x1b", 0s);
    const std::chrono::nanoseconds deadline = *decoder.Deadline();
    for (const Event& event : decoder.Expire(deadline)) manager.FeedAt(deadline, event);
    manager.Advance(1s);
    BOOST_TEST(log == "U2");
}

BOOST_AUTO_TEST_CASE(a_slow_link_does_not_turn_the_tail_of_a_sequence_into_keys) {
    InputDecoder decoder;
    decoder.Feed("\x1b[1;", 0s);
    BOOST_TEST(decoder.Expire(900ms).empty());
    BOOST_TEST(Described(decoder.Feed("5A", 900ms)) == "press ctrl+up");
}

BOOST_AUTO_TEST_CASE(without_releases_a_key_is_held_while_it_repeats) {
    BOOST_TEST(Holding({0}) == "+0 -150");
    BOOST_TEST(Holding({0, 500, 530, 560, 650}) == "+0 -150 +500 r530 r560 r650 -760");
    // A longer hold bridges the keyboard's wait, and lengthens a tap.
    BOOST_TEST(Holding({0, 500, 530, 560}, 550ms) == "+0 -500 +500 r530 r560 -670");
    BOOST_TEST(Holding({0}, 550ms) == "+0 -550");
}

BOOST_AUTO_TEST_CASE(every_quick_tap_is_a_press) {
    BOOST_TEST(Holding({0, 120, 240}) == "+0 -120 +120 -240 +240 -390");
    BOOST_TEST(Holding({0, 30, 60}) == "+0 -30 +30 -60 +60 -210");
    BOOST_TEST(Holding({0, 500, 500}) == "+0 -150 +500 -500 +500 -650");
}

BOOST_AUTO_TEST_CASE(with_the_kitty_protocol_keys_are_held_until_they_are_released) {
    InputDecoder decoder;
    decoder.Feed(kittyAnswer, 0s);
    BOOST_TEST(decoder.Feed("\x1b[13;1:3u", 0s).empty());
    BOOST_TEST(Described(decoder.Feed("\x1b[119u\x1b[C", 0s)) == "press w, press right");
    BOOST_TEST(!decoder.Deadline());
    BOOST_TEST(Described(decoder.Feed("\x1b[1;1:2C\x1b[1;1:3C", 5s)) == "repeat right, release right");
    BOOST_TEST(Described(decoder.Feed("\x1b[O", 6s)) == "release w, blur");
    // An input method's text comes as plain bytes, which no release follows.
    decoder.Feed("ㅈ", 7s);
    BOOST_TEST(Described(decoder.Expire(8s)) == "release w");
}

BOOST_AUTO_TEST_CASE(keys_time_out_where_only_part_of_the_kitty_protocol_is_spoken) {
    InputDecoder decoder;
    decoder.Feed("\x1b[?1u\x1b[27u", 0s);
    BOOST_TEST(Described(decoder.Expire(1s)) == "release escape");
}

BOOST_AUTO_TEST_CASE(another_layout_or_caps_lock_presses_the_same_keys) {
    const std::vector<std::vector<std::string>> typings{
        {"ㅈ", "ㅁ", "ㄴ", "ㅇ"}, {"W", "A", "S", "D"}, {"ц", "ф", "ы", "в"}, {"ㅈ", "ㅁ", "ㄶ", "ㅇ"}};
    for (const auto& typing : typings) {
        for (std::size_t place = 0; place < 4; ++place) {
            const std::vector<Event> events = InputDecoder{}.Feed(typing[place], 0s);
            BOOST_TEST(KeyName(events.front().key) == std::string(1, "wasd"[place]));
            BOOST_TEST(events.back().text == typing[place]);
        }
    }
    BOOST_TEST(Decoded("ㄵ") == R"(press s, press w, type "ㄵ")");
}

BOOST_AUTO_TEST_CASE(a_paste_is_text_only) {
    const std::vector<Event> events = InputDecoder{}.Feed("\x1b[200~q\r\n한\r\x03\x1b[A\u009b\xff\x1b[201~", 0s);
    BOOST_TEST(Described(events) == Described({Event::Text("q\n한\n[A\uFFFD")}));
}

BOOST_AUTO_TEST_CASE(a_long_paste_comes_whole_in_pieces_and_an_endless_one_ends) {
    for (const std::string padding : {"", "a", "aa", "aaa", "aaaa"}) {
        std::string sent = "\x1b[200~" + padding, wanted = padding, got;
        for (int line = 0; line < 14'000; ++line) {
            sent += "한\r\n";
            wanted += "한\n";
        }
        InputDecoder decoder;
        for (const Event& event : decoder.Feed(sent, 0s)) got += event.text;
        BOOST_TEST(!got.empty());
        for (const Event& event : decoder.Expire(5s)) got += event.text;
        BOOST_TEST((got == wanted));
        BOOST_TEST(Described(decoder.Feed("\r", 6s)) == "press enter");
    }
}

// From the table of key codes in rxvt's technical reference.
BOOST_AUTO_TEST_CASE(rxvt_has_its_own_forms_for_shift_ctrl_and_alt) {
    const auto decoded = [](std::string_view bytes) { return Described(InputDecoder{150ms, true}.Feed(bytes, 0s)); };
    BOOST_TEST(decoded("\x1b[a\x1b[d") == "press shift+up, press shift+left");
    BOOST_TEST(decoded("\x1bOb\x1bOc") == "press ctrl+down, press ctrl+right");
    BOOST_TEST(decoded("\x1b\x1b[A\x1b\x1bOd") == "press alt+up, press ctrl+alt+left");
    BOOST_TEST(decoded("\x1b[7@\x1b\x1b[3~") == "press ctrl+shift+home, press alt+delete");
    BOOST_TEST(decoded("\x1b\x1bx") == "press escape, press alt+x");
}

BOOST_AUTO_TEST_CASE(job_control_follows_the_letter_and_not_the_place) {
    const auto controls = [](const std::string& bytes) {
        InputDecoder decoder;
        std::string letters;
        decoder.OnJobControl([&](Key letter) { letters += KeyName(letter); });
        const std::string events = Described(decoder.Feed(std::string{kittyAnswer} + bytes, 0s));
        return letters + '/' + events;
    };
    // The kitty protocol gives the letter's code, and then that of the US key in its place.
    BOOST_TEST(controls("\x1b[99::105;5u") == "c/");
    BOOST_TEST(controls("\x1b[106::99;5u") == "/press ctrl+c");
    BOOST_TEST(controls("\x1b[122::119;5u\x1b[122::121;5u") == "zz/");
    BOOST_TEST(controls("\x1b[121::122;5u") == "/press ctrl+z");
    // Russian has no Latin letter to follow.
    BOOST_TEST(controls("\x1b[1089::99;5u") == "c/");
    BOOST_TEST(controls("\x1a") == "z/");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
