#include <support/allocations.hpp>
#include <support/refusal.hpp>
#include <support/thing.hpp>

#include <tactus/core/digest.hpp>

using namespace tactus;
using namespace tactus::test;

namespace {

struct Fuse : Scene {
    void Start() override {}
    void FixedUpdate() override {
        if (timer.Advance(Elapsed()) > 0) firedIn = Time().Ticks(GetClock());
        tween.Advance(Elapsed());
    }
    Timer timer{1s};
    Tween<double> tween{0, 100, 1s};
    std::uint64_t firedIn = 0;
    TACTUS_STATE(Fuse, Scene, timer, tween, firedIn)
};

struct OldShop : Scene {
    void Start() override { gold = fee = 30; }
    int gold = 0, fee = 0;
    TACTUS_STATE(OldShop, Scene, gold, fee)
};

struct NewShop : Scene {
    void Start() override {}
    int gems = 4;
    std::int64_t gold = 0;
    TACTUS_STATE(NewShop, Scene, gems, gold)
};

struct Bank : Service {
    int total = 0;
    TACTUS_STATE(Bank, Service, total)
};

template <class Shop>
Game MakeShopGame(const char* name = "shop") {
    Game game{name};
    game.AddScene<Shop>("shop");
    return game;
}

/// Uses a bit of everything that a snapshot holds, at random.
struct BusyRig : ThingRig {
    BusyRig() {
        game.AddService<Bank>("bank");
        things.start = [](Thing& thing) {
            thing.other = thing.Find<Thing>();
            if (thing.Random().Chance(0.3)) thing.SetClock(thing.Time().AddClock("", Hz(35), Clock::Gameplay));
        };
        things.fixedUpdate = [](Thing& thing) {
            thing.transform.position.x() += thing.other ? thing.other->steps : thing.Random("wind").Real();
            thing.Services().Resolve<Bank>().total += thing.Input().Held(Key::X) ? 1 : 0;
            if (thing.Random().Chance(0.04)) thing.Destroy();
        };
        a.onStep = b.onStep = [this](Probe& probe, Clock clock) {
            Meddle(probe, clock == Clock::UI ? probe.Random().Int(0, 11) : -1);
        };
        a.update = [](Probe& probe) { probe.value += probe.Random().Real() * probe.Dt(); };
        for (int index = 0; index < 40; ++index) {
            manager.FeedAt(index * 97ms, index % 2 == 0 ? Event::Press(Key::X) : Event::Release(Key::X));
        }
    }

    void Meddle(Probe& probe, int choice) {
        if (choice >= 0 && choice < 4) probe.Spawn<Thing>(&things)->SetExecutionOrder(choice % 2);
        if (choice == 4) probe.hold = probe.hold ? PauseHold{} : probe.Time().Hold(Clock::Gameplay, "meddling");
        if (choice == 5) probe.Time().SetTimeScale(Clock::Gameplay, probe.Random().Real(0.5, 2));
        if (choice == 6) probe.Param("pushed", false) ? probe.PopScene() : probe.PushScene("b", {{"pushed", true}});
        if (choice == 7 && probe.Find<Thing>()) probe.Find<Thing>()->SetActive(false);
    }

    static std::vector<std::uint64_t> RunOn(SceneManager& simulation, int frames) {
        std::vector<std::uint64_t> hashes{simulation.Hash()};
        for (; frames > 0; --frames) {
            simulation.RunFrame(17ms);
            hashes.push_back(simulation.Hash());
        }
        return hashes;
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(snapshots, ThingRig)

BOOST_AUTO_TEST_CASE(a_timer_and_a_tween_go_on_from_where_they_were_saved) {
    game.AddScene<Fuse>("fuse");
    manager.LoadScene("fuse");
    Steps(30);
    const Snapshot snapshot = manager.Save();
    Steps(100);
    manager.Restore(snapshot);
    const auto& fuse = manager.GetScene<Fuse>();
    BOOST_TEST(fuse.tween.Value() == 60);
    BOOST_TEST(fuse.firedIn == 0U);
    Steps(10);
    BOOST_TEST(fuse.tween.Value() == 80);
    Steps(100);
    BOOST_TEST(fuse.firedIn == 50U);
}

BOOST_AUTO_TEST_CASE(ids_and_order_are_as_they_were_and_awake_runs_but_not_start) {
    Add();
    Handle<Thing> second = Add();
    Add();
    const Snapshot snapshot = manager.Save();
    Add();
    second.Destroy();
    things = {Naming("awake"), Naming("start"), Naming(), {}, Naming("stop"), {}};
    manager.Restore(snapshot);
    BOOST_TEST(TakeLog() == "awake1 awake2 awake3");
    BOOST_TEST(second->Id() == 2U);
    BOOST_TEST(Add().Id() == 4U);
    Steps(1);
    BOOST_TEST(log == "awake4 start4 1 2 3 4");
}

BOOST_FIXTURE_TEST_CASE(a_rollback_and_a_fresh_simulation_both_go_on_as_the_original_did, BusyRig) {
    Snapshot snapshot;
    std::set<std::uint64_t> seen;
    for (int round = 0; round < 25; ++round) {
        RunOn(manager, 7);
        manager.Save(snapshot);
        BOOST_TEST(snapshot.Hash() == manager.Hash());
        const std::vector<std::uint64_t> expected = RunOn(manager, 20);
        seen.insert(expected.begin(), expected.end());

        SceneManager fresh{game, {.seed = 99}};
        BOOST_TEST(fresh.Restore(Snapshot::FromBytes(snapshot.ToBytes())).empty());
        BOOST_TEST_REQUIRE(RunOn(fresh, 20) == expected);
        manager.Restore(snapshot);
        BOOST_TEST_REQUIRE(RunOn(manager, 20) == expected);
        manager.Restore(snapshot);
    }
    BOOST_TEST(seen.size() > 175U);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_saved_is_named) {
    const TaskHandle task = Top().After(1s, [] {});
    const std::string line = std::to_string(__LINE__ - 1);
    CHECK_REFUSED(manager.Save(), "scene \"a\" has a live callback, started at snapshot_test.cpp:" + line);
    task.Cancel();
    Handle<Thing> thing = Add();
    thing->StartCoroutine([]() -> Task { co_await Wait(1s); });
    CHECK_REFUSED(manager.Save(), "object 1 (thing) has a live coroutine");
    thing.Destroy();

    struct Stranger : GameObject {};
    Handle<Stranger> stranger = Top().Spawn<Stranger>();
    CHECK_REFUSED(manager.Save(), "Stranger was not added with Game::AddObject");
    stranger.Destroy();
    manager.Services().Instance<Bank>();
    CHECK_REFUSED(manager.Save(), "Bank was not added with Game::AddService");
}

BOOST_AUTO_TEST_CASE(a_restore_cancels_tasks_and_revives_a_simulation_that_failed_or_quit) {
    Handle<Thing> thing = Add();
    const Snapshot snapshot = manager.Save();
    const TaskHandle task = Top().Every(20ms, Stamping());
    things.fixedUpdate = [](Thing& self) {
        self.Destroy();
        throw std::runtime_error("bang");
    };
    CHECK_REFUSED(Steps(1), "bang");
    things.fixedUpdate = {};
    manager.Restore(snapshot);
    manager.Quit();
    manager.Restore(snapshot);
    Steps(3);
    BOOST_TEST(thing->steps == 3);
    BOOST_TEST(!task.IsActive());
    BOOST_TEST(log == "");
}

BOOST_AUTO_TEST_CASE(a_stored_snapshot_opens_after_a_game_gains_and_loses_fields_and_says_which) {
    const Game before = MakeShopGame<OldShop>();
    const Game after = MakeShopGame<NewShop>();
    SceneManager old{before};
    old.LoadScene("shop");
    SceneManager upgraded{after};
    const std::vector<std::string> notes = upgraded.Restore(Snapshot::FromBytes(old.Save().ToBytes()));
    BOOST_TEST(upgraded.StateJson() == R"({"gems":4,"gold":30})");
    for (const char* field : {"gems", "fee"}) {
        BOOST_TEST(
            std::ranges::count_if(notes, [&](const std::string& note) { return note.find(field) != note.npos; }) == 1);
    }
}

BOOST_FIXTURE_TEST_CASE(a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing, BusyRig) {
    RunOn(manager, 30);
    const std::string bytes = manager.Save().ToBytes();
    RunOn(manager, 5);
    const std::uint64_t hash = manager.Hash();

    CHECK_BAD_INPUT(Snapshot::FromBytes("hello"), "not a tactus snapshot");
    CHECK_BAD_INPUT(Snapshot::FromBytes(bytes.substr(0, bytes.size() - 1)), "cut short or damaged");
    CHECK_REFUSED(manager.Restore(Snapshot{}), "empty");
    for (const auto& [name, words] :
         {std::pair{"shop", R"(of the game "shop", not "probes")"}, {"probes", "unknown scene"}}) {
        const Game other = MakeShopGame<OldShop>(name);
        SceneManager foreign{other};
        foreign.LoadScene("shop");
        CHECK_BAD_INPUT(manager.Restore(foreign.Save()), words);
    }
    BOOST_TEST(manager.Hash() == hash);

    // With a checksum that fits, each change is either refused or gives some other simulation.
    const Snapshot untouched = manager.Save();
    Rng rng{1};
    int refusals = 0;
    for (int trial = 0; trial < 300; ++trial) {
        std::string body = bytes.substr(0, bytes.size() - 8);
        char& byte = body[rng.Int(8U, body.size() - 1)];
        byte = static_cast<char>(byte ^ rng.Int(1, 255));
        try {
            manager.Restore(Snapshot::FromBytes(body + detail::ToBytes(detail::Digest(body))));
            manager.Restore(untouched);
        } catch (const InputError&) {
            ++refusals;
        }
        BOOST_TEST_REQUIRE(manager.Hash() == hash);
    }
    BOOST_TEST(refusals > 50);
}

BOOST_AUTO_TEST_CASE(steady_steps_frames_hashes_and_rollbacks_allocate_nothing) {
    things.fixedUpdate = things.update = [](Thing& thing) {
        thing.transform.position.x() += thing.Random("wind").Real() * thing.Dt() + (thing.Input().Held(Key::X) ? 1 : 0);
    };
    for (int count = 0; count < 20; ++count) Add();
    Snapshot snapshot;
    const auto allocationsOf = [&](const auto& work) {
        for (int round = 0; round < 300; ++round) work();
        const std::size_t before = Allocations();
        for (int round = 0; round < 300; ++round) work();
        return Allocations() - before;
    };
    BOOST_TEST(allocationsOf([&] {
                   manager.Save(snapshot);
                   manager.RunFrame(50ms);
                   manager.Restore(snapshot);
                   manager.RunFrame(16ms);
                   return manager.Hash();
               }) == 0U);

    Top().Every(30ms, [] {});
    Top().StartCoroutine([]() -> Task {
        for (;;) {
            co_await Wait(50ms);
            co_await NextFrame();
        }
    });
    BOOST_TEST(allocationsOf([&] { manager.RunFrame(16ms); }) == 0U);
    BOOST_TEST(allocationsOf([&] { return std::make_unique<int>(); }) == 300U);
}

BOOST_AUTO_TEST_SUITE_END()
