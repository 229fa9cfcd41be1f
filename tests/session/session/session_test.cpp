#include <sstream>

#include <boost/test/unit_test.hpp>
#include <support/probe.hpp>

#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/session/replay_session.hpp>
#include <tactus/session/session.hpp>

using namespace tactus;
using namespace tactus::test;
using std::chrono::nanoseconds;

namespace {

/// Drives sessions of the probe "a" by a wall clock that is only a number.
struct SessionRig : ProbeRig {
    SessionRig() {
        a.fixedUpdate = [this](Probe& probe) {
            for (const Event& event : probe.Input().Events()) Note(std::to_string(event.at / 1ms) + "ms");
        };
        manager.LoadScene("a");
    }

    /// Calls the session whenever it asks, for this long.
    void Pass(detail::Session& session, nanoseconds span) {
        const nanoseconds end = wall + span;
        while (const auto wait = session.Advance(wall)) {
            if (wall + *wait > end) break;
            wall += *wait;
        }
        wall = end;
    }
    std::stringstream& Record(int frames) {
        Recorder recorder{manager, file, {.keyframeEvery = 4s}};
        for (int frame = 0; frame < frames; ++frame) manager.RunFrame(20ms);
        recorder.Finish();
        return file;
    }

    detail::LiveSession Live() {
        return {manager, Hz(50), [] { return 0ns; }};
    }

    nanoseconds wall = 1h;
    std::stringstream file;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sessions, SessionRig)

BOOST_AUTO_TEST_CASE(a_live_session_asks_for_a_call_at_each_frame_and_stamps_events_by_the_wall) {
    detail::LiveSession session = Live();
    BOOST_TEST((session.Advance(wall) == 20ms));
    Pass(session, 47ms);
    BOOST_TEST((manager.Now() == 40ms));
    BOOST_TEST(session.TakeChange(wall));
    BOOST_TEST(!session.TakeChange(wall));
    BOOST_TEST((session.Advance(wall) == 13ms));

    session.Take(Event::Press(Key::A), wall);
    session.Take(Event::Press(Key::F3), wall);
    Pass(session, 53ms);
    BOOST_TEST(log == "47ms");
}

BOOST_AUTO_TEST_CASE(a_live_session_waits_for_a_player_who_is_away) {
    detail::LiveSession session = Live();
    Pass(session, 100ms);
    session.SetSuspended(true, wall);
    BOOST_TEST(!session.Advance(wall).has_value());
    Pass(session, 1min);
    session.SetSuspended(false, wall);
    Pass(session, 100ms);
    BOOST_TEST((manager.Now() == 200ms));

    BOOST_TEST(!session.IsOver());
    session.Leave();
    BOOST_TEST(session.IsOver());
}

BOOST_AUTO_TEST_CASE(a_replay_that_is_only_watched_ends_with_its_recording) {
    Player player{game, Record(100)};
    detail::ReplaySession session{player, 4};
    Pass(session, 499ms);
    BOOST_TEST((session.Manager().Now() == 1980ms));
    BOOST_TEST(!session.IsOver());
    Pass(session, 1ms);
    BOOST_TEST(session.IsOver());
}

BOOST_AUTO_TEST_CASE(a_replay_keeps_its_pace_after_a_seek_a_pause_and_a_change_of_speed) {
    Player player{game, Record(1500)};
    detail::ReplaySession session{player, 1};
    const auto after = [&](Key key, nanoseconds span) {
        session.Take(Event::Press(key), wall);
        Pass(session, span);
        return session.Manager().Now() / 1ms;
    };
    Pass(session, 1s);
    BOOST_TEST(after(Key::Right, 1s) == 12'000);
    BOOST_TEST(after(Key::Up, 1s) == 14'000);
    BOOST_TEST(after(Key::Left, 1s) == 6'000);
    BOOST_TEST(after(Key::Space, 1s) == 6'000);
    BOOST_TEST(after(Key::Period, 1s) == 6'020);
    BOOST_TEST(after(Key::Comma, 1s) == 6'000);
    BOOST_TEST(after(Key::Space, 1min) == 30'000);
    BOOST_TEST(!session.IsOver());
    BOOST_TEST(after(Key::Home, 1s) == 0);
}

BOOST_AUTO_TEST_CASE(a_slow_replay_asks_to_be_called_for_a_picture_that_it_has_held_back) {
    Player player{game, Record(10)};
    detail::ReplaySession session{player, 1.0 / 64};
    // The first frame is due after 64 times 20 ms, and a key has the picture drawn 5 ms before that.
    session.Advance(wall);
    session.Take(Event::Press(Key::H), wall + 1275ms);
    BOOST_TEST(session.TakeChange(wall + 1275ms));
    BOOST_TEST(Ms(*session.Advance(wall + 1280ms)) == 7);
    BOOST_TEST(!session.TakeChange(wall + 1280ms));
    BOOST_TEST(session.TakeChange(wall + 1287ms));
}

BOOST_AUTO_TEST_SUITE_END()
