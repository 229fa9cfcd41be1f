// Host calls from odd places: inside an observer, a handler, a loop over objects, or a seek.

#include <functional>
#include <optional>
#include <sstream>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <support/refusal.hpp>
#include <support/thing.hpp>

#include "recording_rig.hpp"

namespace tactus::test::reentry {

struct Hooked : Observer {
    void OnEvent(const Event& /*event*/) override { call("event"); }
    void OnFrame(const FrameResult& /*frame*/) override { call("frame"); }
    void OnFailure(const FrameResult& /*frame*/, const std::exception_ptr& /*error*/) override { call("failure"); }
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override { return next; }
    void OnSample() override {
        next += 30ms;
        call("sample");
    }

    std::function<void(const std::string&)> call;
    std::chrono::nanoseconds next = 30ms;
};

/// Makes one host call from one place in a run that has events, outputs and objects, and ends in a failure.
struct Reentry : ThingRig {
    Reentry() {
        a.fixedUpdate = b.fixedUpdate = [](Probe& probe) {
            for (const Event& event : probe.Input().Events()) {
                if (event.name == "fail") throw std::runtime_error("on purpose");
                probe.value = 3 * probe.value + 1;
                probe.Emit("seen", probe.value);
            }
        };
        thing = Add();
        early = manager.Save();
        for (int event = 0; event < 12; ++event) manager.FeedAt(event / 2 * 40ms, Event::Message("m"));
        manager.FeedAt(290ms, Event::Message("fail"));
    }

    std::vector<std::function<void()>> Calls() {
        return {[&] { saved = manager.Save(); },
                [&] { recorder.emplace(manager, recording); },
                [&] { manager.LoadScene("b"); },
                [&] { manager.PushScene("b"); },
                [&] { manager.PopScene(); },
                [&] { manager.Quit(); },
                [&] { manager.Advance(1s); },
                [&] { manager.RunFrame(1ms); },
                [&] { manager.Restore(early); },
                [&] { manager.Feed(Event::Message("m")); },
                [&] { manager.OnOutput({}); },
                [&] { manager.Attach(second); },
                [&] { manager.Detach(observer); },
                [&] { Note(manager.StateJson()); },
                [&] { time.Pause(Clock::UI); },
                [&] { time.AddClock("", Hz(7)); },
                [&] { manager.Services().Replace<ITimeService>(std::make_unique<NullTimeService>()); },
                [&] { Add(); },
                [&] { thing.Destroy(); },
                [&] { thing->SetActive(false); },
                [&] { thing->SetClock(Clock::UI); },
                [&] { Top().After(1ms, [] {}); },
                [&] { Top().Emit("seen", 0); },
                [&] { manager.Render(canvas); }};
    }

    /// The hash at which it ends, by failing or by quitting.
    static std::uint64_t RunOut(SceneManager& running) {
        try {
            while (!running.HasQuit() && running.Now() < 1s) running.RunFrame(20ms - running.Now() % 20ms);
        } catch (const SimulationError& error) {
            BOOST_TEST(std::string{error.what()}.ends_with("on purpose"));
        }
        return running.Hash();
    }

    std::uint64_t Run(const std::string& place, int turn, const std::function<void()>& call) {
        observer.call = [&, place, turn](const std::string& here) mutable {
            if (here != place || turn-- != 0) return;
            const std::uint64_t before = manager.Hash();
            try {
                call();
                worked = true;
            } catch (const Error&) {
                BOOST_TEST(manager.Hash() == before);
                refused = true;
            }
        };
        manager.Attach(observer);
        manager.OnOutput([this, place = std::string(40, 'o')](const std::string&, const std::string&) {
            observer.call("output");
            Note(place);
        });
        return RunOut(manager);
    }

    Hooked observer;
    Observer second;
    Handle<Thing> thing;
    Snapshot early;
    std::optional<Snapshot> saved;
    Canvas canvas{4, 1};
    std::stringstream recording;
    std::optional<Recorder> recorder;
    bool worked = false, refused = false;
};

struct Speaker {
    int volume = 0;
};

struct Ledger : Service {
    int entries = 0;
    bool isTheHosts = false;
    TACTUS_STATE(Ledger, Service, entries)
};

BOOST_AUTO_TEST_SUITE(host_calls)

BOOST_AUTO_TEST_CASE(any_call_from_any_observer_call_or_handler_works_or_is_refused_and_changes_nothing) {
    const std::uint64_t undisturbed = Reentry{}.Run("", 0, {});
    Rng rng{1};
    for (const std::string place : {"event", "output", "sample", "frame", "failure"}) {
        for (std::size_t call = 0; call < 4 * Reentry{}.Calls().size(); ++call) {
            Reentry rig;
            const int turn = place == "failure" ? 0 : rng.Int(0, 7);
            BOOST_TEST_INFO_SCOPE("call " << call / 4 << " in " << place << ' ' << turn);
            const std::uint64_t hash = rig.Run(place, turn, rig.Calls()[call / 4]);
            BOOST_TEST(rig.worked != rig.refused);
            if (rig.refused || rig.saved || rig.recorder) BOOST_TEST(hash == undisturbed);
            if (rig.saved) {
                SceneManager other{rig.game};
                other.Restore(*rig.saved);
                BOOST_TEST(Reentry::RunOut(other) == undisturbed);
            }
            if (rig.recorder) BOOST_TEST((Player{rig.game, rig.recording}.Run().kind == Verdict::Kind::Failed));
        }
    }
}

BOOST_FIXTURE_TEST_CASE(a_callback_that_throws_stops_the_simulation_even_if_the_observer_catches_it, Reentry) {
    things.awake = [](Thing&) { throw std::runtime_error("on purpose"); };
    Run("event", 0, [&] { CHECK_REFUSED(Add(), "on purpose"); });
    BOOST_TEST(manager.HasFailed());
    BOOST_TEST((manager.Now() == 1ns));
}

BOOST_FIXTURE_TEST_CASE(the_host_can_destroy_each_object_that_it_finds, ThingRig) {
    for (int count = 0; count < 100; ++count) Add();
    for (Thing& thing : Top().FindAll<Thing>()) thing.Destroy();
    BOOST_TEST(Top().FindAll<Thing>().size() == 0U);
}

BOOST_FIXTURE_TEST_CASE(a_restored_hold_of_the_hosts_lasts_only_as_long_as_its_token, ThingRig) {
    PauseHold hold = time.Hold(Clock::Gameplay, "host");
    const Snapshot snapshot = manager.Save();
    manager.Restore(snapshot);
    BOOST_TEST(time.IsPaused(Clock::Gameplay));
    SceneManager other{game};
    other.Restore(snapshot);
    BOOST_TEST(!other.Time().IsPaused(Clock::Gameplay));

    Top().hold = std::move(hold);
    const Snapshot inAField = manager.Save();
    manager.Restore(snapshot);
    manager.Advance(1s);
    BOOST_TEST(time.Ticks(Clock::Gameplay) == 50U);
    manager.Restore(inAField);
    BOOST_TEST(time.IsPaused(Clock::Gameplay));
}

BOOST_FIXTURE_TEST_CASE(observers_outlast_a_seek_that_throws_and_cannot_seek_or_step_themselves, RecordingRig) {
    Record({.keyframeEvery = 100ms});
    RunFrames(50);
    recorder->Finish();
    std::stringstream stream{bytes};
    Player player{game, stream};
    Hooked observer;
    observer.call = [&](const std::string& place) {
        if (place != "frame") return;
        Note(std::to_string(player.GetVerdict().frame));
        CHECK_REFUSED(player.Seek(0s), "inside a callback");
        CHECK_REFUSED(player.Step(), "inside a callback");
    };
    player.Manager().Attach(observer);
    BOOST_TEST(player.GetSpan().has_value());
    stream.str("");
    CHECK_BAD_INPUT(player.Seek(500ms), "could not be read");
    stream.str(bytes);
    player.Seek(500ms);
    player.Step();
    player.Manager().Detach(observer);
    BOOST_TEST(log == "26");
}

BOOST_FIXTURE_TEST_CASE(the_hosts_services_are_the_same_after_every_seek, RecordingRig) {
    game.AddService<Ledger>("ledger");
    a.start = [](Probe& probe) {
        probe.Services().Replace(std::make_unique<Speaker>());
        static_cast<void>(probe.Services().Resolve<Ledger>());
    };
    a.fixedUpdate = [](Probe& probe) { ++probe.Services().Resolve<Ledger>().entries; };
    Record({.keyframeEvery = 400ms});
    RunFrames(50);
    recorder->Finish();
    std::istringstream stream{bytes};
    Player player{game, stream};
    ServiceRegistry& services = player.Manager().Services();
    services.Replace(std::make_unique<Speaker>(Speaker{11}));
    services.Replace(std::make_unique<Ledger>());
    services.Resolve<Ledger>().isTheHosts = true;
    for (const auto instant : {100ms, 900ms, 500ms, 200ms, 0ms, 1000ms}) {
        // The scene's own speaker, which no restore could make, blocks every keyframe. The host's does not, so the
        // first long seek leaves snapshots for the later ones.
        const std::string why = player.Seek(instant);
        if (instant == 900ms) BOOST_TEST(why.ends_with("Game::AddService"));
        BOOST_TEST(services.Resolve<Speaker>().volume == 11);
        BOOST_TEST(services.Resolve<Ledger>().isTheHosts);
        BOOST_TEST(services.Resolve<Ledger>().entries == instant / 20ms);
    }
}

BOOST_FIXTURE_TEST_CASE(a_restore_names_the_field_that_an_awake_overwrites, ThingRig) {
    a.awake = [](Probe& probe) { probe.value = 100; };
    Top().value = 94;
    const Snapshot snapshot = manager.Save();
    const std::vector<std::string> expected{R"(Awake changed scene "a": value from 94 to 100 after it was restored)"};
    BOOST_TEST(manager.Restore(snapshot) == expected);
    BOOST_TEST(SceneManager{game}.Restore(snapshot) == expected);
    BOOST_TEST(manager.Restore(manager.Save()).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::reentry
