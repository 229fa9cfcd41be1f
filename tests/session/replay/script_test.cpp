#include <array>
#include <random>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>

#include <tactus/core/duration.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::test {
namespace {

std::vector<Event> At(std::chrono::nanoseconds instant, std::vector<Event> events) {
    for (Event& event : events) event.at = instant;
    return events;
}

/// "500 press space|", with the time in milliseconds.
std::string Outline(std::string_view script) {
    std::string outline;
    for (const Event& event : ParseScript(script).events) {
        outline += std::to_string(event.at / 1ms) + ' ' + detail::DescribeEvent(event) + '|';
    }
    return outline;
}

class EventMaker {
public:
    Event Make() {
        const auto modifiers = static_cast<Modifiers>(Below(8));
        const Key key = AnyKey();
        const Point at = detail::IsMouseButton(key) ? Point{Coordinate(), Coordinate()} : Point{};
        const std::array choices{Event::MousePress(key, at.x, at.y, modifiers),
                                 Event::MouseRelease(key, at.x, at.y, modifiers),
                                 Event::Repeat(Key::Up, modifiers),
                                 Event::Text(Text()),
                                 Event::MouseMove(Coordinate(), Coordinate()),
                                 Event::Wheel(Coordinate(), 3, 4),
                                 Event::Resize(Below(200), 7),
                                 Event::Focus(),
                                 Event::Blur(),
                                 Event::Join(Text()),
                                 Event::Leave(),
                                 Event::Message(Text().append("n"), Text())};
        return choices[random() % choices.size()].From(Below(2) == 0 ? 1 : 1 + Below(255));
    }
    int Below(unsigned bound) { return static_cast<int>(random() % bound); }

private:
    int Coordinate() { return Below(65'535) - 32'767; }
    Key AnyKey() {
        for (;;) {
            if (const auto key = static_cast<Key>(Below(256)); !KeyName(key).empty()) return key;
        }
    }
    std::string Text() {
        constexpr std::array pieces{"a",  " ",  "\"", "\\",   ",",    ";", "#", "\n",
                                    "\r", "\t", "하", "\xff", "\x1b", "“", "1"};
        std::string text;
        for (int count = Below(4); count > 0; --count) text += pieces[random() % pieces.size()];
        return text;
    }

    std::mt19937 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

}  // namespace

BOOST_AUTO_TEST_SUITE(Scripts)

BOOST_AUTO_TEST_CASE(EveryVerbGivesItsEvents) {
    const std::vector<std::pair<std::string, std::vector<Event>>> cases{
        {"tap space", {Event::Press(Key::Space), Event::Release(Key::Space)}},
        {"press ctrl+shift+F1", {Event::Press(Key::F1, Modifiers::Ctrl | Modifiers::Shift)}},
        {"press ctrl++", {Event::Press(Key::Equal, Modifiers::Ctrl)}},
        {"press ,", {Event::Press(Key::Comma)}},
        {"release esc", {Event::Release(Key::Escape)}},
        {"repeat down # a comment", {Event::Repeat(Key::Down)}},
        {R"(type "하나 # \"Kim\"\n")", {Event::Text("하나 # \"Kim\"\n")}},
        {"type hello, world", {Event::Text("hello, world")}},
        {"p2 type \"\"", {Event::Text("").From(2)}},
        {"mouse 40 -12", {Event::MouseMove(40, -12)}},
        {"click right 4 2", {Event::MousePress(Key::MouseRight, 4, 2), Event::MouseRelease(Key::MouseRight, 4, 2)}},
        {"press mouseleft 4 2", {Event::MousePress(Key::MouseLeft, 4, 2)}},
        {"wheel -3 4 2", {Event::Wheel(-3, 4, 2)}},
        {"resize 100 30", {Event::Resize(100, 30)}},
        {"message buy \"3 apples\"", {Event::Message("buy", "3 apples")}},
        {"message ping", {Event::Message("ping")}},
        {R"(message "two words" "")", {Event::Message("two words")}},
        {"p255 join Kim", {Event::Join("Kim").From(255)}},
        {"join", {Event::Join()}},
        {"leave", {Event::Leave()}},
        {"focus", {Event::Focus()}},
        {"blur", {Event::Blur()}}};
    for (const auto& [action, events] : cases) {
        BOOST_TEST((ParseScript("1.5s " + action).events == At(1500ms, events)), action);
    }
}

BOOST_AUTO_TEST_CASE(AScriptReadsTheSameHoweverItWasSaved) {
    for (const char* script : {
             "0.5s press up\n1.25s p2 mouse 4 2\n2s leave\n",
             "\xEF\xBB\xBF# mine\r\n0.5 press up\r\n\r\n1.25 p2 mouse 4 2\r\n2 leave",
             "500 ms press up\r1250ms p2 mouse 4 2\r2 s leave\r",
             "0.5S PRESS Up\n1.25S P2 Mouse 4 2\n2S LEAVE\n",
             "0.5\tpress\tup\n1.25\tp2 mouse\t4 2\n2\tleave\t\n",
             "0.5,press,up,,\n,,,,\n1.25,p2 mouse,4,2\n2,leave,,,\n",
             "0.5, press, up\n1.25, p2, mouse, \"4,2\"\n2, leave\n",
             "0,5;press;up\n1,25;p2 mouse;4 2\n2;leave;\n",
             "0,5 press up\n1,25 p2 mouse 4 2\n2 leave\n",
             "\"0,5\",press,up\n\"1,25\",p2 mouse,4 2\n2,leave,\n",
             "Time (ms);Action;What\n500;press;up\n1250;p2 mouse;4 2\n2000;leave;\n",
             "Level 1, second try\n\ntime,action,what\n0.5,press,up\n1.25,p2 mouse,4 2\n2,leave,\n",
             // NOLINTNEXTLINE(bugprone-suspicious-missing-comma)
             "\"time\",\"player\",\"action\",\"what\"\n\"0.5\",\"\",\"press\",\"up\"\n"
             "\"1.25\",\"p2\",\"mouse\",\"4 2\"\n\"2\",\"\",\"leave\",\"\"\n",
             "\"0.5\",\"press\",\"up\"\n\"1.25\",\"p2 mouse\",\"4 2\"\n\"2\",\"leave\",\"\"\n",
             "2 leave\n0.5 press up\n1.25 p2 mouse 4 2\n",
         }) {
        BOOST_TEST_INFO_SCOPE(script);
        BOOST_CHECK_NO_THROW(BOOST_TEST(Outline(script) == "500 press up|1250 p2 mouse 4 2|2000 leave|"));
    }
}

BOOST_AUTO_TEST_CASE(EventsAtOneInstantKeepTheOrderOfTheirLines) {
    BOOST_TEST(Outline("2 press b\n1 press z\n2 press a\n") == "1000 press z|2000 press b|2000 press a|");
    BOOST_TEST(Outline("# nothing\n\n") == "");
}

BOOST_AUTO_TEST_CASE(ASkippedTitleIsReported) {
    const InputScript script = ParseScript("My run\ntime action what\n1 focus\n", "keys.txt");
    BOOST_TEST_REQUIRE(script.warnings.size() == 1U);
    BOOST_TEST(script.warnings[0] == "keys.txt:1: skipped \"My run\", which is above the header");
}

BOOST_AUTO_TEST_CASE(AFaultNamesTheFileTheLineAndTheCause) {
    for (const auto& [line, cause] :
         std::vector<std::pair<std::string, std::string>>{{"1 pres space", "did you mean \"press\""},
                                                          {"1 tap spcae", "did you mean \"space\""},
                                                          {"1 tap meta+a", "unknown modifier"},
                                                          {"1 click top 1 1", "unknown button"},
                                                          {"1 tap", "tap needs a key"},
                                                          {"1", "needs an action"},
                                                          {"1 type", "type needs text"},
                                                          {"1 tap a b", "more than tap takes"},
                                                          {"tap space", "has no time"},
                                                          {"-1 tap a", "negative"},
                                                          {"1fortnight tap a", "is not a time"},
                                                          {"99999d tap a", "longer than the timeline"},
                                                          {"1,250 tap a", "ambiguous"},
                                                          {"1.250;tap;a", "ambiguous"},
                                                          {"0,5,tap,a", "decimal commas"},
                                                          {"1;2;tap;a", "write a player as p2"},
                                                          {"1 p0 tap a", "from 1 to 255"},
                                                          {"1 mouse 1.5 2", "whole number"},
                                                          {"1 mouse 40000 2", "to 32767"},
                                                          {"1 type \"open", "not closed"},
                                                          {"1 type “hello”", "curly quotes"},
                                                          {"1 type caf\xe9", "UTF-8"}}) {
        BOOST_TEST_INFO_SCOPE(line);
        const std::string script = "0 focus\r\n\r\n" + line;
        CHECK_BAD_INPUT(ParseScript(script, "keys.txt"), "keys.txt:3: ");
        CHECK_BAD_INPUT(ParseScript(script, "keys.txt"), cause);
    }
}

BOOST_AUTO_TEST_CASE(WhatIsWrittenReadsBackExactly) {
    EventMaker maker;
    for (int round = 0; round < 200; ++round) {
        std::vector<Event> events;
        std::chrono::nanoseconds now = round % 2 == 0 ? 0h : 1'000'000h;
        for (int count = 0; count < 10; ++count) {
            events.push_back(maker.Make());
            events.back().at = now += std::chrono::nanoseconds{maker.Below(2) * maker.Below(2'000'000'000)};
            if (events.back().kind != Event::Kind::Press || maker.Below(2) == 0) continue;
            events.push_back(events.back());
            events.back().kind = Event::Kind::Release;
        }
        std::ostringstream text;
        detail::ScriptWriter writer{text};
        for (const Event& event : events) writer.Write(event);
        writer.Finish();
        BOOST_TEST_INFO_SCOPE(text.str());
        BOOST_TEST_REQUIRE((ParseScript(text.str()).events == events));
    }
}

BOOST_AUTO_TEST_CASE(AControlsValueFollowsTheDecimalMarkOfItsFile) {
    CHECK_BAD_INPUT(ParseScript("1s set force 1,250\n2s set force 0.5\n", "keys.txt"),
                    "keys.txt:1: \"1,250\" is ambiguous");
    CHECK_BAD_INPUT(ParseScript("1s set force 1,250\n"), "ambiguous");
    BOOST_TEST(
        (ParseScript("1s set force 1,250\n2s set force 0,5\n").events[0].text == Event::Control("force", 1.25).text));
}

BOOST_AUTO_TEST_CASE(ASpreadsheetsErrorIsNoComment) {
    for (const std::string row :
         {"#DIV/0!,tap,space", "#N/A tap space", "#WERT!;tap;space", "\"#REF!\",tap,a", "2s message score #NUM!"})
        CHECK_BAD_INPUT(ParseScript("1s tap a\n" + row, "keys.txt"), "keys.txt:2: \"#");
    BOOST_TEST(ParseScript("#JUMP! and then land\n1s tap a #GO!").events.size() == 2U);
}

BOOST_AUTO_TEST_CASE(AHeaderWithOtherWordsIsNamedAsAHeader) {
    for (const std::string header : {R"("time","force")", "Zeit;Aktion;Was"})
        CHECK_BAD_INPUT(ParseScript(header + "\n0.5,1\n", "keys.txt"),
                        "If it is a header, the columns must be time, action");
}

BOOST_AUTO_TEST_CASE(a_no_break_space_is_a_space_outside_quotes) {
    const std::vector<Event> events = ParseScript("1s\u00a0type\u00a0\"a\u00a0b\"").events;
    BOOST_TEST_REQUIRE(events.size() == 1U);
    BOOST_TEST(events[0].text == "a\u00a0b");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
