#include <cstring>

#include <page/page_rig.hpp>

#include <tactus/page/viewer.hpp>
#include <tactus/replay/player.hpp>

using namespace tactus;
using namespace tactus::test;

namespace {

Event EventAt(std::chrono::nanoseconds at, Event event) {
    event.at = at;
    return event;
}

/// The rows whose text has `part` in it, each as it prints.
std::vector<std::string> RowsWith(PageRig& rig, std::string_view part) {
    std::vector<std::string> found;
    const detail::PageReply reply = rig.Ask("state");
    for (const detail::Value& row : reply.facts.Find("rows")->items) {
        if (ToText(row).find(part) != std::string::npos) found.push_back(ToText(row));
    }
    return found;
}

std::vector<std::array<double, 2>> CurveOf(PageRig& rig, const std::string& path) {
    std::string bytes;
    for (bool isDone = false; !isDone;) {
        const detail::PageReply reply = rig.Ask("plot", path);
        bytes += reply.bytes;
        isDone = ToText(*reply.facts.Find("isDone")) == "true";
    }
    std::vector<std::array<double, 2>> points(bytes.size() / 16);
    std::memcpy(points.data(), bytes.data(), bytes.size());
    return points;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(browser_page, PageRig)

BOOST_AUTO_TEST_CASE(a_game_follows_the_wall_but_waits_in_a_hidden_page) {
    Ask("play", "meadow");
    Ask("show");
    wall += 100ms;
    Ask("input", "resize 30 10");
    BOOST_TEST(Fact("columns", "show") == "30");
    BOOST_TEST(Fact("columns", "show") == "absent");
    Ask("suspend");
    wall += 1min;
    Ask("resume");
    wall += 100ms;
    BOOST_TEST(Fact("now", "show") == "0.2");
    Ask("stop");
    std::istringstream file{recorded};
    Player player{game, file};
    BOOST_TEST((player.Run().kind == Verdict::Kind::Same && player.GetVerdict().now == 200ms));
}

BOOST_AUTO_TEST_CASE(a_picture_has_its_colours_worked_out) {
    Canvas canvas{3, 1};
    canvas.Text(0, 0, "한", {Color{0x010203}, Color{0x040506}, Attributes::Reverse});
    canvas.Text(2, 0, "a", {Color{0x404040}, Color{0x202020}, Attributes::Dim});
    BOOST_TEST(detail::PictureOf(canvas).bytes ==
               std::string("\4\5\6\20\1\2\3\2\4\5\6\20\1\2\3\0", 16) + "000\2   \1한\n\na\n");
}

BOOST_AUTO_TEST_CASE(a_request_out_of_turn_or_with_a_bad_argument_gets_an_error) {
    Ask("describe");
    const auto errorOf = [&](std::string_view verb, std::string argument) {
        return ToText(page->Answer(verb, std::move(argument)).facts).starts_with("{error: ");
    };
    BOOST_TEST(errorOf("seek", "1s"));
    BOOST_TEST(errorOf("supply", "save=\""));
    BOOST_TEST(errorOf("open", "hello"));
    Ask("open", Record(10));
    Ask("watch");
    BOOST_TEST(errorOf("seek", "soon"));
    BOOST_TEST(errorOf("speed", "-1"));
    BOOST_TEST(Fact("frame", "replay") == "0");
}

BOOST_AUTO_TEST_CASE(every_cut_of_a_recording_is_refused_or_can_be_watched_to_its_end) {
    const std::string whole = Record(60);
    int watched = 0;
    for (std::size_t length = 0; length < whole.size(); length += 29) {
        page.reset();
        Ask("describe");
        if (page->Answer("open", whole.substr(0, length)).facts.Find("error") != nullptr) continue;
        const detail::Value outline = page->Answer("watch", "").facts;
        if (outline.Find("error") != nullptr) continue;
        Ask("seek", "1h");
        BOOST_TEST(Fact("frame", "replay") == ToText(*outline.Find("frames")));
        ++watched;
    }
    BOOST_TEST(watched > 0);
}

BOOST_AUTO_TEST_CASE(inputs_are_marked_at_the_end_of_their_frame) {
    Ask("open",
        Record(100, {},
               {EventAt(30ms, Event::Press(Key::A)), EventAt(35ms, Event::Text("b")),
                EventAt(500ms, Event::Release(Key::A)), EventAt(1s, Event::Text(std::string(53, 'x') + "한글"))}));
    BOOST_TEST(Fact("marks", "watch") == R"([{at: 0.04, action: "press a", count: 2}, {at: 1, action: "type \")" +
                                             std::string(53, 'x') + R"(…", count: 1}])");
}

BOOST_AUTO_TEST_CASE(a_seek_begins_with_a_leap_if_its_keyframe_can_be_restored) {
    Ask("open", Record(500));
    Ask("watch");
    tick = 1s;
    Ask("seek", "9.5s");
    BOOST_TEST(Fact("frame", "replay") == "451");
    Ask("interrupt");
    BOOST_TEST(Fact("sought", "replay") == "absent");
    BOOST_TEST(Fact("frame", "replay") == "451");
}

BOOST_AUTO_TEST_CASE(a_seek_past_keyframes_that_cannot_be_restored_goes_in_slices) {
    Ask("open", Record(500, {.params = {{"busy", true}}}));
    Ask("watch");
    tick = 1s;
    Ask("seek", "3.5s");
    // By this clock a slice has time for one of the 175 frames. Progress counts from the first.
    for (int slice = 0; slice < 174; ++slice)
        BOOST_TEST(std::stod(Fact("sought", "replay")) == slice / 174.0, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(Fact("sought", "replay") == "absent");
    BOOST_TEST(Fact("frame", "replay") == "175");
    Ask("seek", "1.5s");
    while (Fact("sought", "replay") != "absent") {
    }
    BOOST_TEST(Fact("frame", "replay") == "75");
    BOOST_TEST(Fact("note", "replay").find("cannot be restored") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(to_play_on_from_the_end_is_to_start_again) {
    Ask("open", Record(100));
    Ask("watch");
    Ask("seek", "2s");
    BOOST_TEST(Fact("frame", "replay") == "100");
    Ask("speed", "2");
    Ask("run");
    Ask("replay");
    wall += 100ms;
    BOOST_TEST(Fact("frame", "replay") == "10");
}

BOOST_AUTO_TEST_CASE(a_long_list_opens_a_hundred_items_at_a_time) {
    Ask("open", Record(1));
    Ask("watch");
    BOOST_TEST(RowsWith(*this, "\"250 items\", isOpen: false").size() == 1U);
    Ask("toggle", "scene\"row\"");
    BOOST_TEST(RowsWith(*this, "path: \"row[").size() == 100U);
    BOOST_TEST(RowsWith(*this, "150 more").size() == 1U);
    Ask("toggle", "scene\"row\"100");
    BOOST_TEST(RowsWith(*this, "path: \"row[").size() == 200U);
}

BOOST_AUTO_TEST_CASE(an_object_goes_by_its_id_even_if_a_field_hides_that) {
    Ask("open", Record(100));
    Ask("watch");
    for (const char* const path : {"objects.moth", "objects[2]", "objects.ticket", "objects[3]"})
        Ask("toggle", std::string{"objects\""} + path + '"');
    Ask("seek", "2s");
    Ask("replay");
    BOOST_TEST(RowsWith(*this, R"(text: "100", path: "objects[2].age")").size() == 1U);
    BOOST_TEST(RowsWith(*this, R"(text: "2", path: "objects[3].id")").size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_curve_has_every_frame_and_a_gap_where_its_number_is_gone) {
    Ask("open", Record(100));
    tick = 1ms;
    const auto points = CurveOf(*this, "objects[1].age");
    BOOST_TEST_REQUIRE(points.size() == 101U);
    BOOST_TEST((points[49] == std::array{0.98, 49.0}));
    BOOST_TEST((points[50][0] == 1 && std::isnan(points[50][1])));
}

BOOST_AUTO_TEST_CASE(a_curve_of_more_frames_than_stretches_keeps_a_spike_of_one_frame,
                     *boost::unit_test::label("long")) {
    Ask("open", Record(300'010));
    const auto points = CurveOf(*this, "spike");
    BOOST_TEST(std::ssize(points) <= detail::PagePlot::mostStretches + 2);
    BOOST_TEST(std::ranges::count(points, std::array{6000.02, 9.0}) == 1);
}

BOOST_AUTO_TEST_SUITE_END()
