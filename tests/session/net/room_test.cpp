#include <session/net/room_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/net/protocol.hpp>

namespace tactus::test {

using detail::Encode;

namespace {

std::string NearlyAWholeAllowance() {
    std::string burst;
    for (int count = 0; count < 8; ++count) burst += Encode(Event::Message("bulk", std::string(16'000, 'x')));
    return burst;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(rooms, RoomRig)

BOOST_AUTO_TEST_CASE(the_game_waits_for_its_players_and_all_end_on_the_servers_hash) {
    Open({.playersToStart = 2});
    Peer& kim = Join({.name = "Kim"});
    Peer& watcher = Join({.watches = true});
    Frames(5);
    BOOST_TEST(Ms(manager.Now()) == 0);
    BOOST_TEST(kim.guest->Waiting()->present == 1);
    Peer& lee = Join({.name = "Lee"});
    Frames(5);
    lee.guest->Send(Event::Press(Key::X), now);
    Frames(5);
    room->Finish();
    Carry();
    BOOST_TEST(log == R"(1:join "Kim" 1:p2 join "Lee" 7:p2 press x)");
    for (Peer* peer : {&kim, &lee, &watcher}) {
        BOOST_TEST(peer->guest->IsOver());
        BOOST_TEST((peer->guest->GetVerdict().kind == Verdict::Kind::Same));
        BOOST_TEST(peer->Hash() == manager.Hash());
    }
}

BOOST_AUTO_TEST_CASE(an_input_that_is_due_as_a_client_joins_applies_once) {
    Open();
    Peer& first = Join();
    Frames(250);
    TakeLog();
    first.guest->Send(Event::Press(Key::X), now);
    Peer& late = Join({.watches = true});
    BOOST_TEST(Ms(late.guest->Confirmed()->Now()) == 5000);
    for (int frame = 0; frame < 60; ++frame) {
        Frames(1);
        BOOST_TEST_REQUIRE(late.Hash() == manager.Hash());
    }
    BOOST_TEST(log == "251:press x");
    BOOST_TEST(late.guest->GetVerdict().frame == 60U);
}

BOOST_AUTO_TEST_CASE(a_late_client_starts_from_before_a_task_that_blocks_snapshots) {
    a.update = [](Probe& probe) {
        if (probe.Tick() == 60) probe.Every(100ms, [&probe] { probe.value += 1; });
    };
    Open();
    Frames(220);
    Peer& late = Join();
    Frames(10);
    BOOST_TEST(late.Hash() == manager.Hash());
    BOOST_TEST(late.guest->GetVerdict().frame == 180U);
}

BOOST_AUTO_TEST_CASE(one_who_leaves_and_comes_back_with_the_secret_is_the_same_player) {
    Open();
    Peer& first = Join({.name = "Ann"});
    Peer& kim = Join({.name = "Kim"});
    Frames(1);
    for (Peer* peer : {&first, &kim}) peer->guest->Leave();
    Carry();
    Peer& again = Join({.secret = kim.guest->Seat()->secret});
    BOOST_TEST(again.guest->Seat()->player == 2);
    again.guest->Leave();
    Carry();
    // A name is no proof, so this is a newcomer, who gets the lowest seat.
    BOOST_TEST(Join({.name = "Kim"}).guest->Seat()->player == 1);
    BOOST_TEST(Join({.name = "Lee\x1b[2J"}).guest->Seat()->player == 2);
    BOOST_TEST(Join({.secret = kim.guest->Seat()->secret}).guest->Seat()->player == 3);
    BOOST_TEST(Logged(R"(player 2 "Kim" at peer2 left)"));
    BOOST_TEST(Logged(R"("Lee\x1b[2J")"));
}

BOOST_AUTO_TEST_CASE(a_player_whose_connection_lingers_gets_their_seat_and_a_stranger_of_that_name_does_not) {
    Open({.mostPlayers = 1});
    Peer& old = Join({.name = "Kim"});
    const std::string secret = old.guest->Seat()->secret;
    Frames(1);
    old.reads = false;
    Frames(100);
    TakeLog();
    CHECK_BAD_INPUT(Join({.name = "Kim"}), "the game is full");
    CHECK_BAD_INPUT(Join({.name = "Kim", .secret = std::string(secret.size(), '0')}), "the game is full");
    BOOST_TEST(!old.down->closed);
    BOOST_TEST(Join({.name = "Kim", .secret = secret}).guest->Seat()->player == 1);
    Frames(1);
    BOOST_TEST(old.down->closed);
    BOOST_TEST(log == R"(102:leave 102:join "Kim")");
    BOOST_TEST(Logged("came back on another connection"));
    BOOST_TEST(serverLog.find(secret) == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_lost_players_seat_is_kept_for_a_while_and_one_that_is_given_up_is_not) {
    Open({.mostPlayers = 1, .keepSeat = 1s});
    Peer& lost = Join({.name = "Kim"});
    const std::string secret = lost.guest->Seat()->secret;
    room->Disconnect(lost.id);
    Frames(49);
    CHECK_BAD_INPUT(Join({.name = "Kim"}), "a seat is being kept");
    Frames(1);
    Peer& next = Join({.name = "Lee"});
    CHECK_BAD_INPUT(Join({.secret = secret}), "the game is full");
    next.guest->Leave();
    Carry();
    BOOST_TEST(Join().guest->Seat()->player == 1);
}

BOOST_AUTO_TEST_CASE(one_who_leaves_before_the_start_leaves_no_gap_in_the_numbers) {
    Open({.playersToStart = 2});
    room->Disconnect(Join().id);
    BOOST_TEST(Join().guest->Seat()->player == 1);
}

BOOST_AUTO_TEST_CASE(a_client_that_stops_reading_is_dropped_at_the_limit_and_the_other_is_untouched) {
    Open();
    Peer& good = Join();
    Peer& deaf = JoinByHand();
    deaf.reads = false;
    int frames = 0;
    for (; !deaf.down->closed && frames < 400; ++frames) {
        manager.Feed(Event::Message("news", std::string(65'536, 'x')));
        Frames(1);
        BOOST_TEST_REQUIRE(good.Hash() == manager.Hash());
    }
    // 4 MiB is 64 of them, and the link has taken one more.
    BOOST_TEST(frames == 65);
    BOOST_TEST(deaf.down->bytes.size() < 3 * 65'536U);
    BOOST_TEST(Logged("peer2 was dropped: it fell more than 4 MiB behind"));
    BOOST_TEST(!good.guest->IsOver());
}

BOOST_AUTO_TEST_CASE(connecting_again_buys_no_more_allowance_and_a_newcomer_does_not_pay_for_it) {
    Open({.mostPlayers = 1});
    const std::string burst = NearlyAWholeAllowance();
    const auto joinAndSend = [&](const std::string& secret) -> Peer& {
        Peer& peer = Join({.secret = secret});
        Say(peer, burst);
        return peer;
    };
    Peer& first = joinAndSend("");
    BOOST_TEST(!first.down->closed);
    BOOST_TEST(joinAndSend(first.guest->Seat()->secret).down->closed);
    BOOST_TEST(Logged("KiB a second"));
    CHECK_BAD_INPUT(Join(), "a seat is being kept");
    Frames(100);
    BOOST_TEST(!joinAndSend("").down->closed);
}

BOOST_AUTO_TEST_CASE(a_frame_that_many_players_fill_drops_nobody) {
    Open({.mostPlayers = 40});
    Peer& watcher = Join({.watches = true});
    const std::string burst = NearlyAWholeAllowance();
    // 5.12 MB in all.
    for (int count = 0; count < 40; ++count) Say(JoinByHand(), burst);
    Frames(2);
    BOOST_TEST(room->Counts().dropped == 0U);
    BOOST_TEST(watcher.Hash() == manager.Hash());
}

BOOST_AUTO_TEST_CASE(a_large_header_and_keyframe_go_to_a_link_only_as_it_takes_them) {
    struct Large : Scene {
        void Start() override {
            for (std::uint64_t& word : noise) word = Random().Next();
        }
        std::vector<std::uint64_t> noise = std::vector<std::uint64_t>(125'000);
        TACTUS_STATE(Large, Scene, noise)
    };
    game.AddScene<Large>("large");
    std::string asset;
    for (Rng noise{1}; asset.size() < 1'000'000;) asset += detail::ToBytes(noise.Next());
    SceneManager large{game, {.assets = {{"noise", asset}}}};
    large.LoadScene("large");
    room.emplace(large, [] { return 1U; }, RoomOptions{.keyframeEvery = 100ms});
    Join();
    Frames(12);
    Peer& slow = Connect();
    slow.guest.emplace(game, slow.up, now, GuestOptions{.watches = true});
    Say(slow, std::exchange(slow.up->bytes, {}));
    std::size_t carried = 0;
    while (!slow.down->bytes.empty()) {
        BOOST_TEST_REQUIRE(slow.down->bytes.size() < 4 * 65'536U);
        carried += slow.down->bytes.size();
        slow.guest->Receive(std::exchange(slow.down->bytes, {}));
        room->Drained(slow.id);
    }
    BOOST_TEST(carried > 2'000'000U);
    Frames(12);
    BOOST_TEST((slow.guest->GetVerdict().kind == Verdict::Kind::Same));
    BOOST_TEST(slow.Hash() == large.Hash());
    // The room must end before its manager does.
    room.reset();
}

BOOST_AUTO_TEST_CASE(a_stamp_is_used_only_if_it_is_to_come_and_within_a_second_and_the_player_is_put_right) {
    Open();
    Join();
    Peer& second = JoinByHand();
    const auto stepOf = [&](std::chrono::nanoseconds stamp) {
        Event forged = Event::Press(Key::X).From(1);
        forged.at = stamp;
        Say(second, Encode(forged));
        Frames(100);
        return TakeLog();
    };
    Frames(100);
    TakeLog();
    BOOST_TEST(stepOf(2s) == "101:p2 press x");
    BOOST_TEST(stepOf(5s) == "251:p2 press x");
    BOOST_TEST(stepOf(7s + 1ns) == "301:p2 press x");
    BOOST_TEST(stepOf(std::chrono::nanoseconds::min()) == "401:p2 press x");
    BOOST_TEST(!second.down->closed);
}

BOOST_AUTO_TEST_CASE(ties_go_by_player_and_no_event_overtakes_one_of_its_own_player) {
    Open();
    Peer& first = JoinByHand();
    Peer& second = JoinByHand();
    Frames(1);
    TakeLog();
    const auto say = [&](Peer& peer, Key key, std::chrono::nanoseconds stamp) {
        Event event = Event::Press(key);
        event.at = stamp;
        Say(peer, Encode(event));
    };
    say(second, Key::A, 110ms);
    say(first, Key::B, 110ms);
    say(first, Key::C, 30ms);
    room->Disconnect(first.id);
    Frames(10);
    BOOST_TEST(log == "6:press b 6:press c 6:leave 6:p2 press a");
}

BOOST_AUTO_TEST_CASE(a_control_out_of_range_is_clamped) {
    game.AddControl("steer", -1, 1);
    Open();
    a.update = [](Probe& probe) { probe.value = probe.Input().Control("steer"); };
    Say(JoinByHand(), Encode(Event::Control("steer", 1e300)));
    Frames(2);
    BOOST_TEST(Top().value == 1);
}

BOOST_AUTO_TEST_CASE(each_kind_of_misbehaviour_drops_only_that_client) {
    Open();
    Peer& good = Join();
    Event notANumber = Event::Control("steer", 0);
    notANumber.text.assign(sizeof(double), '\xFF');
    std::string flood;
    for (int count = 0; count < 3000; ++count) flood += Encode(detail::Ping{});
    const std::vector<std::pair<std::string, std::string>> faults{
        {"\x63garbage", "no known kind"},
        {std::string{"\x01\xFF\xFF\xFF\xFF"}, "over the limit"},
        {std::string{"\x01\x01\0\0\0\x77", 6}, "ends too soon"},
        {Encode(Event::Control("thrust", 1)), "thrust"},
        {Encode(notANumber), "not NaN"},
        {Encode(Event::Leave()), "only the server may"},
        {Encode(detail::Welcome{}), "out of place"},
        {flood, "KiB a second"},
    };
    for (const auto& [bytes, words] : faults) {
        Peer& bad = JoinByHand();
        Say(bad, bytes);
        BOOST_TEST(bad.down->closed);
        BOOST_TEST(Logged(words));
    }
    Say(Connect(), "GET / HTTP/1.1\r\n");
    BOOST_TEST(Logged("does not speak the tactus protocol"));
    Connect();
    JoinByHand();
    Frames(505);
    BOOST_TEST(Logged("no hello within 5s"));
    BOOST_TEST(Logged("silent for 10s"));
    BOOST_TEST(room->Counts().connected == 1U);
    BOOST_TEST(good.Hash() == manager.Hash());
}

BOOST_AUTO_TEST_CASE(neither_watchers_nor_idle_connections_can_keep_a_player_out) {
    Open();
    for (int count = 0; count < 512; ++count) BOOST_TEST_REQUIRE(!JoinByHand(true).down->closed);
    CHECK_BAD_INPUT(Join({.watches = true}), "limit of 512 watchers");
    for (int count = 0; count < 1000; ++count) Connect();
    BOOST_TEST(Join().guest->Seat()->player == 1);
    BOOST_TEST(room->Counts().connected == 896U);
    BOOST_TEST(room->Counts().dropped == 0U);
}

BOOST_AUTO_TEST_CASE(each_side_of_two_protocols_is_told_both_versions) {
    Open();
    Peer& old = Connect();
    Say(old, detail::MakeGreeting(1));
    BOOST_TEST(Logged("it speaks version 1 of the protocol, and this program version 3"));
    BOOST_TEST(old.down->bytes.starts_with(std::string{"tactusN\n\3\0\0\0", 12}));
    Guest guest{game, old.up, now};
    guest.Receive(detail::MakeGreeting(1));
    CHECK_BAD_INPUT(guest.Advance(now), "it speaks version 1 of the protocol, and this program version 3");
}

BOOST_AUTO_TEST_CASE(a_wrong_token_game_or_version_and_a_full_game_are_refused_by_name) {
    const std::string token = "correct-horse-battery";
    Open({.token = token, .mostPlayers = 1});
    CHECK_BAD_INPUT(Join(), "needs a token");
    CHECK_BAD_INPUT(Join({.token = token + "!"}), "token is wrong");
    Game other{"chess"};
    CHECK_BAD_INPUT(Join({.token = token}, &other), R"(the game "probes", and the client "chess")");
    Game newer = MakeGame();
    newer.SetVersion("2");
    CHECK_BAD_INPUT(Join({.token = token}, &newer), R"(the client version "2")");

    Join({.token = token});
    CHECK_BAD_INPUT(Join({.token = token}), "full");
    BOOST_TEST(serverLog.find("horse") == std::string::npos);
    peers.clear();
}

BOOST_AUTO_TEST_CASE(a_client_notices_a_server_that_differs_babbles_or_goes_silent) {
    Open();
    Peer& differing = Join();
    Frames(10);
    a.update = [this](Probe& probe) { probe.value += &probe == &Top() ? 1 : 0; };
    Frames(45);
    const Verdict& verdict = differing.guest->GetVerdict();
    BOOST_TEST(verdict.frame == 11U);
    BOOST_TEST(verdict.fields.at(0).path == "value");

    a.update = {};
    Frames(50);
    Peer& puzzled = Join();
    Peer& lonely = Join();
    puzzled.guest->Receive(Encode(detail::StreamPart{std::string(40, '\x01')}).substr(0, 5) + std::string(40, '\xFF'));
    Settle(puzzled);
    lonely.guest->Advance(now + 10s);
    for (Peer* peer : {&puzzled, &lonely}) {
        BOOST_TEST((peer->guest->IsOver() && peer->guest->GetVerdict().kind == Verdict::Kind::Damaged));
        BOOST_TEST(peer->guest->IsLost() == (peer == &lonely));
    }
}

BOOST_AUTO_TEST_CASE(a_guest_that_is_told_of_a_fault_has_nothing_to_come_back_to) {
    Open();
    Peer& kim = Join();
    Frames(2);
    room->Finish("it stopped with an error");
    Carry();
    BOOST_TEST((kim.guest->IsOver() && !kim.guest->IsLost()));
}

BOOST_AUTO_TEST_CASE(refusals_past_sixty_a_minute_are_only_counted) {
    Open();
    serverLog.clear();
    for (int count = 0; count < 500; ++count) room->LogRefusal("someone", "no");
    BOOST_TEST(std::ranges::count(serverLog, '\n') == 60);
    room->Advance(now + 61s);
    room->LogRefusal("another", "no");
    BOOST_TEST(serverLog.ends_with("without a line in this log: 440\nanother was refused: no\n"));
}

BOOST_AUTO_TEST_CASE(addresses_and_tokens_are_read_as_people_write_them) {
    for (const auto& [text, read] : {std::pair{"example.org:80", "example.org:80"},
                                     {":80", "127.0.0.1:80"},
                                     {"[::1]:80", "[::1]:80"},
                                     {"localhost", "localhost:7460"}}) {
        BOOST_TEST(detail::ParseAddress(text).ToText() == read);
    }
    CHECK_BAD_INPUT(detail::ParseAddress("localhost:70000"), "port");
    BOOST_TEST(detail::ParseToken("\xEF\xBB\xBF 0123456789abcdef \r\n\r\n", "token") == "0123456789abcdef");
    CHECK_BAD_INPUT(detail::ParseToken("short", "token"), "16 to 256 bytes");
    BOOST_TEST(!detail::IsSameToken(std::string{"abc\0", 4}, "abc"));
}

BOOST_AUTO_TEST_CASE(what_players_hold_while_they_wait_is_held_in_the_first_step) {
    game.AddControl("stick", -1, 1);
    Open({.playersToStart = 3});
    const int host = room->AddLocalPlayer("Kim");
    room->Feed(Event::Press(Key::Up).From(host), now);
    Peer& lee = Join();
    for (const Event& event : {Event::Press(Key::Right), Event::Press(Key::X), Event::Release(Key::X),
                               Event::Control("stick", 0.25), Event::Control("stick", 0.5), Event::Text("lost")}) {
        lee.guest->Send(event, now);
    }
    Frames(3);
    Join();
    a.fixedUpdate = [&](Probe& probe) {
        BOOST_TEST((probe.Input(1).Held(Key::Up) && probe.Input(2).Held(Key::Right)));
        BOOST_TEST(probe.Input(2).Control("stick") == 0.5);
        BOOST_TEST((!probe.Input(2).Pressed(Key::X) && probe.Input(2).Text().empty()));
    };
    Frames(1);
    BOOST_TEST(Top().Tick() == 1U);
}

BOOST_AUTO_TEST_CASE(both_sides_say_when_two_programs_differ) {
    Open();
    ProbeRig higher;
    higher.a.fixedUpdate = [](Probe& probe) { probe.value = 99; };
    const Peer& lee = Join({}, &higher.game);
    Frames(60);
    BOOST_TEST(Logged("player 1 at peer1: the two programs differ"));
    const std::string verdict = lee.guest->GetVerdict().ToText();
    BOOST_TEST(verdict.find("the two programs differ") != std::string::npos, verdict);
    BOOST_TEST(verdict.find("--keyframe-every") == std::string::npos, verdict);
    // A guest must not outlive its game.
    peers.back().guest.reset();
}

BOOST_AUTO_TEST_CASE(a_live_callback_is_named_at_the_start_and_when_it_keeps_a_client_out) {
    a.start = [](Probe& probe) { probe.Every(1s, [] {}); };
    Open({.keyframeEvery = 1h});
    BOOST_TEST(Logged("no snapshot can be taken while scene \"a\" has a live callback"));
    for (std::size_t sent = 0; sent <= detail::limits::catchUpBytes; sent += detail::limits::eventBytes) {
        room->Feed(Event::Text(std::string(detail::limits::eventBytes, 'x')), now);
        Frames(1);
    }
    JoinByHand();
    BOOST_TEST(Logged("could last be saved, and it cannot be while scene \"a\" has a live callback"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
