#include <boost/test/unit_test.hpp>
#include <session/net/room_rig.hpp>

#include <tactus/core/text.hpp>
#include <tactus/session/session.hpp>

namespace tactus::test {
namespace {

std::string PictureOf(detail::Session& session) {
    Canvas canvas{100, 20};
    session.Draw(canvas);
    return canvas.ToText();
}

/// A session that has joined the rig's room, and hears of each frame as it is run.
struct JoinedRig : RoomRig {
    void Enter(detail::JoinedOptions options) {
        Open();
        peer = &Connect();
        peer->reads = false;
        session.emplace(game, peer->up, now, std::move(options));
    }
    void Play(int frames) {
        for (; frames > 0; --frames) {
            Frames(1);
            session->Receive(std::exchange(peer->down->bytes, {}));
            while (session->Advance(now) == 0ns) {
            }
        }
    }

    Peer* peer = nullptr;
    std::optional<detail::JoinedSession> session;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(network_sessions)

BOOST_FIXTURE_TEST_CASE(f3_shows_a_guest_its_prediction_and_reaches_no_scene, JoinedRig) {
    Enter({});
    Play(50);
    session->Take(Event::Press(Key::F3), now);
    BOOST_TEST(session->TakeChange(now));
    BOOST_TEST(!session->TakeChange(now));
    BOOST_TEST(PictureOf(*session).find("round trip 20 ms, lead") != std::string::npos, PictureOf(*session));
    Play(10);
    BOOST_TEST(log == R"(2:join "")");
}

BOOST_FIXTURE_TEST_CASE(a_guests_output_is_passed_on_as_predicted_and_then_as_confirmed, JoinedRig) {
    a.update = [](Probe& probe) {
        if (probe.Tick() == 30) probe.Emit("bell", "");
    };
    Enter({});
    Play(50);
    const std::vector<SceneOutput> outputs = session->TakeOutputs();
    BOOST_TEST_REQUIRE(outputs.size() == 2U);
    BOOST_TEST((outputs[0].status == SceneOutput::Status::Predicted));
    BOOST_TEST((outputs[1].status == SceneOutput::Status::Confirmed && !outputs[1].IsNew()));
}

BOOST_FIXTURE_TEST_CASE(a_script_counts_from_joining_and_what_lies_past_the_stay_is_not_sent, JoinedRig) {
    const auto script = std::make_shared<detail::EventList>();
    for (const auto at : {500ms, 1010ms}) {
        Event event = Event::Press(Key::X);
        event.at = at;
        script->Add(event);
    }
    Enter({.guest = {}, .script = script, .stay = 1s});
    Play(100);
    // It joins after one frame, and so leaves after 51; the rig's room hears of that a frame later.
    BOOST_TEST(log == R"(2:join "" 27:press x 53:leave)");
    BOOST_TEST(detail::Join(session->DescribeUnsentEvents()) ==
               "this client left before 1 of the script's events; the last is at 1.01s");
    BOOST_TEST(Ms(session->Manager().Now()) == 1020);
}

BOOST_FIXTURE_TEST_CASE(of_what_a_host_does_before_the_start_only_what_is_still_held_counts, RoomRig) {
    Open({.playersToStart = 2});
    detail::HostedSession session{*room, manager, "Kim", [] {}};
    for (const Event& event : {Event::Resize(1, 1), Event::Press(Key::X), Event::Resize(80, 24)})
        session.Take(event, now);
    BOOST_TEST(PictureOf(session).find("you are player 1 · waiting for players, 1 of 2") != std::string::npos);
    Join();
    session.Advance(now);
    Frames(1);
    BOOST_TEST(log == R"(1:join "Kim" 1:press x 1:resize 80 24 1:p2 join "")");
}

BOOST_FIXTURE_TEST_CASE(a_script_that_outlasts_the_game_is_told_so, JoinedRig) {
    const auto script = std::make_shared<detail::EventList>();
    Event event = Event::Press(Key::X);
    event.at = 9s;
    script->Add(event);
    Enter({.guest = {}, .script = script});
    Play(10);
    room->Finish();
    Play(2);
    BOOST_TEST(detail::Join(session->DescribeUnsentEvents()) ==
               "the game ended before 1 of the script's events; the last is at 9s");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
