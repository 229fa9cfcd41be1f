#include <limits>

#include <session/net/room_rig.hpp>
#include <support/allocations.hpp>
#include <support/command_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/tactus.hpp>

namespace tactus::test::controls {

struct Boat : Scene {
    void Start() override {}
    void FixedUpdate() override {
        steer = Input().Control("steer");
        power = Input().Control("engine power");
        anyone = Input(anyPlayer).Control("steer");
        for (const Event& event : Input().Events()) hasAnchor = hasAnchor || event.name == "anchor";
        if (Param("fragile", false) && hasAnchor && steer == -1) throw std::runtime_error{"capsized"};
    }

    double steer = 9, power = 9, anyone = 9;
    bool hasAnchor = false;
    TACTUS_STATE(Boat, Scene, steer, power, anyone, hasAnchor)
};

Game BoatGame() {
    Game game{"boats"};
    game.AddScene<Boat>("boat");
    game.AddControl("steer", -1, 1);
    game.AddControl("engine power", 2, 5);
    game.AddMessage("anchor", "down");
    return game;
}

struct BoatRig : CommandRig {
    BoatRig() : CommandRig(BoatGame()) { manager.LoadScene("boat"); }
    Boat& After(std::initializer_list<Event> events) {
        for (const Event& event : events) manager.Feed(event);
        manager.Step();
        return manager.GetScene<Boat>();
    }

    SceneManager manager{game};
};

BOOST_FIXTURE_TEST_SUITE(controls, BoatRig)

BOOST_AUTO_TEST_CASE(a_control_rests_stays_as_set_and_is_clamped) {
    BOOST_TEST((After({}).steer == 0 && After({}).power == 2));
    BOOST_TEST(After({Event::Control("steer", 0.25)}).steer == 0.25);
    BOOST_TEST(After({Event::Control("engine power", 70)}).power == 5);
    BOOST_TEST(After({Event::Control("steer", -0.5).From(2)}).anyone == -0.5);
    BOOST_TEST(After({}).steer == 0.25);

    const Snapshot saved = Snapshot::FromBytes(manager.Save().ToBytes());
    BOOST_TEST(After({Event::Leave().From(2)}).anyone == 0.25);
    BOOST_TEST((After({Event::Blur()}).steer == 0 && After({}).power == 2));
    manager.Restore(saved);
    BOOST_TEST((After({}).steer == 0.25 && After({}).anyone == -0.5));
    {
        const InputBlock block = After({}).BlockInput();
        BOOST_TEST(After({}).power == 2);
    }
    BOOST_TEST(After({}).power == 5);
}

BOOST_AUTO_TEST_CASE(a_changing_control_allocates_nothing) {
    const auto steer = [&] {
        for (int step = 0; step < 3000; ++step) After({Event::Control("steer", step / 3000.0)});
    };
    steer();
    steer();
    const std::size_t before = Allocations();
    steer();
    const std::size_t made = Allocations() - before;
    BOOST_TEST(made == 0U);
}

BOOST_AUTO_TEST_CASE(bad_controls_are_refused) {
    CHECK_BAD_INPUT(manager.Feed(Event::Control("stear", 1)), "steer");
    CHECK_REFUSED(manager.Feed(Event::Control("steer", std::numeric_limits<double>::quiet_NaN())), "NaN");
    CHECK_REFUSED(game.AddControl("steer", 0, 1), "already");
    CHECK_REFUSED(game.AddControl("trim", 1, 0), "the lower first");
    Save("bad.txt", "1s set stear 1\n");
    BOOST_TEST(Do("run boat --for 0.5s --inputs bad.txt").Is(2, "stear"));
    Save("bad.txt", "1s set steer nan\n");
    BOOST_TEST(Do("run boat --for 2s --inputs bad.txt").Is(2, "finite number"));
}

BOOST_AUTO_TEST_CASE(a_script_sets_them_however_it_is_saved_and_a_recording_gives_it_back) {
    Save("plain.txt", "0.5s set steer -0.25\n1s set \"engine power\" 3e0\n");
    const Answer plain = Do("run boat --for 2s --inputs plain.txt --record boat.tactus");
    BOOST_TEST(plain.Is(0, "steer = -0.25\n  power = 3\n"));
    BOOST_TEST(Do("verify boat.tactus").Is(0));
    for (const std::string& text :
         {Do("inspect boat.tactus --inputs").out,
          std::string{"time;action;what\r\n0,5;SET;steer -0,25;\r\n1;Set;engine power;3,0\r\n"},
          std::string{"0.5,set,\"steer −0.25\",\n1,set,engine power,+3\n"}}) {
        Save("other.csv", text);
        BOOST_TEST(Do("run boat --for 2s --inputs other.csv").Hash() == plain.Hash(), text);
    }
}

BOOST_AUTO_TEST_CASE(check_moves_controls_and_sends_messages_and_shrink_keeps_the_two_that_matter) {
    BOOST_TEST_REQUIRE(Do("check boat --set fragile=true").Is(1, "capsized"));
    const Answer small = Do("shrink check-boat-exception.tactus -o small.tactus");
    BOOST_TEST(small.Is(0, "set      steer -1"));
    BOOST_TEST(small.Is(0, "message  anchor"));
    BOOST_TEST(Do("inspect small.tactus --json").Is(0, "\"events\":2,"));
}

BOOST_FIXTURE_TEST_CASE(a_server_passes_them_on_and_drops_a_client_that_sets_an_unknown_one, RoomRig) {
    game.AddControl("steer", -1, 1);
    Open();
    Peer& peer = Join();
    Frames(2);
    peer.guest->Send(Event::Control("steer", 0.5), now);
    Frames(3);
    BOOST_TEST(Top().Input().Control("steer") == 0.5);
    BOOST_TEST(peer.Hash() == manager.Hash());

    Say(JoinByHand(), detail::Encode(Event::Control("stear", 1)));
    Frames(2);
    BOOST_TEST(Logged("stear"));
    BOOST_TEST(peer.Hash() == manager.Hash());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::controls
