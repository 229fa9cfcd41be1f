#include <deque>
#include <sstream>

#include <support/fake_time.hpp>
#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/pacing/host.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>

using namespace tactus;
using namespace tactus::test;
using std::chrono::nanoseconds;

namespace {

/// A host at 50 frames a second with four slots, so 5 ms apart.
struct HostRig : ProbeRig {
    explicit HostRig(const HostPacing& pacing = {.fps = Hz(50), .slots = 4})
        : host(std::in_place, context.get_executor(), pacing, wall) {
        a.fixedUpdate = [](Probe& probe) { probe.value += probe.Random().Real(); };
    }

    SceneManager& Make(const char* scene = "a") {
        SceneManager& made = managers.emplace_back(game, Settings{.seed = managers.size()});
        made.LoadScene(scene);
        return made;
    }
    /// Its end is noted in the log.
    Host::Id Add(const char* scene = "a", HostedRun run = {}) {
        run.onEnd = [this, name = std::to_string(managers.size())](const RunResult& result) {
            Note(name + (result.error ? ":failed" : result.cancelled ? ":cancelled" : ":ended"));
            dropped = result.dropped;
        };
        return host->Add(Make(scene), std::move(run));
    }

    boost::asio::io_context context;
    std::shared_ptr<FakeTime> wall = std::make_shared<FakeTime>(context);
    std::deque<SceneManager> managers;
    std::optional<Host> host;
    nanoseconds dropped{};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hosting, HostRig)

BOOST_AUTO_TEST_CASE(simulations_are_spread_evenly_over_the_slots_of_a_frame) {
    std::map<double, int> frames;
    for (int count = 0; count < 12; ++count)
        Add("a", {.onFrame = [&](const FrameResult&) { ++frames[Ms(wall->Elapsed())]; }});
    wall->RunFor(44ms);
    BOOST_TEST((frames == std::map<double, int>{{20, 3}, {25, 3}, {30, 3}, {35, 3}, {40, 3}}));
}

BOOST_AUTO_TEST_CASE(a_hosted_run_equals_a_lone_one_and_keeps_time_at_any_speed) {
    for (const double speed : {0.25, 1.0, 8.0}) {
        HostRig rig{{.speed = speed, .fps = Hz(30000, 1001), .slots = 7}};
        rig.Add("a", {.until = 60s});
        rig.wall->Run();
        rig.manager.LoadScene("a");
        rig.manager.Advance(60s);
        BOOST_TEST(rig.managers[0].Hash() == rig.manager.Hash());
        // The last frame is the 1799th.
        BOOST_TEST(Ms(rig.wall->Elapsed()) == 1799 * 1001.0 / 30 / speed, boost::test_tools::tolerance(1e-9));
        BOOST_TEST(rig.log == "0:ended");
        BOOST_TEST(rig.host->Load().framesLeftOut == 0U);
    }
}

BOOST_AUTO_TEST_CASE(simulations_are_added_paused_and_removed_while_it_runs) {
    const Host::Id first = Add();
    const Host::Id second = Add();
    wall->RunFor(110ms);
    host->Pause(first);
    host->Remove(second);
    Add();
    BOOST_TEST(host->IsPaused(first));
    BOOST_TEST(!host->Has(second));
    wall->RunFor(1s);
    host->Resume(first);
    host->Remove(second);
    host->Feed(second, Event::Press(Key::A));
    wall->RunFor(100ms);
    BOOST_TEST(Ms(managers[0].Now()) == 200);
    BOOST_TEST(Ms(managers[1].Now()) == 100);
    BOOST_TEST(Ms(managers[2].Now()) == 1100);
    BOOST_TEST(host->Count() == 2U);
    BOOST_TEST(log == "1:cancelled");
}

BOOST_AUTO_TEST_CASE(one_that_throws_or_quits_ends_alone) {
    b.fixedUpdate = [](Probe& probe) {
        if (probe.Tick() == 3) throw std::runtime_error("broken");
    };
    Add("b");
    Add("a", {.onFrame = [](const FrameResult&) { throw 1; }});
    Add("a", {.onFrame = [&](const FrameResult&) { managers[2].Quit(); }});
    Add("a", {.limits = {.lastTick = 7}});
    Add("a", {.until = 1s});
    wall->Run();
    BOOST_TEST(log == "1:failed 2:ended 0:failed 3:ended 4:ended");
    BOOST_TEST(Ms(managers[3].Now()) == 140);
    BOOST_TEST(Ms(managers[4].Now()) == 1000);
}

BOOST_AUTO_TEST_CASE(an_idle_host_waits_for_nothing_and_starts_afresh) {
    Add("a", {.until = 20ms});
    wall->Run();
    wall->Stall(1h);
    Add();
    wall->RunFor(100ms);
    BOOST_TEST(Ms(managers[1].Now()) == 100);
    BOOST_TEST(Ms(host->Load().dropped) == 0);
}

BOOST_AUTO_TEST_CASE(a_short_delay_is_made_up_for_and_a_long_one_is_dropped_for_all_alike) {
    for (int count = 0; count < 4; ++count) Add();
    host->OnOverload([&](nanoseconds lost) { Note(std::to_string(lost / 1ms)); });
    wall->RunFor(39ms);
    wall->Stall(81ms);
    wall->RunFor(19ms);
    for (const SceneManager& each : managers) BOOST_TEST(Ms(each.Now()) == 120);
    BOOST_TEST(host->Load().framesLeftOut == 4U);
    BOOST_TEST(log == "");

    // Twelve frames fit in the longest.
    wall->Stall(1h + 1ms);
    wall->RunFor(19ms);
    for (const SceneManager& each : managers) BOOST_TEST(Ms(each.Now()) == 360);
    BOOST_TEST(TakeLog() == "3599780");
    host->Remove(4);
    wall->RunFor(0ms);
    BOOST_TEST(Ms(dropped) == 3'599'780);
}

BOOST_AUTO_TEST_CASE(an_overloaded_host_slows_every_simulation_evenly) {
    // Steps of 20 ms that cost 40 ms in all.
    b.fixedUpdate = [&](Probe&) { wall->Stall(4ms); };
    const auto check = [&](const FrameResult&) {
        for (const SceneManager& each : managers)
            BOOST_TEST_REQUIRE(Ms(std::chrono::abs(each.Now() - managers[0].Now())) <= 240);
    };
    for (int count = 0; count < 10; ++count) Add("b", {.onFrame = check, .until = 10s});
    wall->Run();
    BOOST_TEST(Ms(wall->Elapsed()) == 20'000, boost::test_tools::tolerance(0.01));
    BOOST_TEST(Ms(host->Load().busy) == 20'000);
    BOOST_TEST(Ms(host->Load().dropped) == 10'000, boost::test_tools::tolerance(0.06));
}

BOOST_AUTO_TEST_CASE(an_event_gets_the_instant_at_which_it_arrived) {
    b.fixedUpdate = [&](Probe& probe) {
        for (const Event& event : probe.Input().Events()) Note(std::to_string(event.at.count()));
    };
    Add();
    const Host::Id id = Add("b");
    // Its slot is 5 ms behind the first.
    wall->RunFor(52ms);
    host->Feed(id, Event::Press(Key::A));
    host->Pause(id);
    host->Feed(id, Event::Join());
    host->Resume(id);
    wall->RunFor(20ms);
    BOOST_TEST(log == "47000000 47000000");
}

BOOST_AUTO_TEST_CASE(hooks_may_add_remove_and_destroy) {
    HostRig rig{{.fps = Hz(50), .slots = 1}};
    rig.Add("a", {.onFrame = [&](const FrameResult&) {
                rig.host->Remove(1);
                rig.host->Remove(2);
                for (int count = 0; count < 20; ++count)
                    rig.Add("a", {.onFrame = [&](const FrameResult&) { rig.host.reset(); }});
            }});
    rig.Add();
    rig.wall->Run();
    BOOST_TEST(rig.log == "0:cancelled 1:cancelled");
    BOOST_TEST(Ms(rig.managers[1].Now()) == 0);
    BOOST_TEST(Ms(rig.managers[2].Now()) == 20);
    BOOST_TEST(Ms(rig.managers[3].Now()) == 0);
}

BOOST_AUTO_TEST_CASE(keyframes_are_staggered_and_the_recordings_replay) {
    std::deque<std::stringstream> files(100);
    std::deque<Recorder> recorders;
    std::map<nanoseconds, int> keyframes;
    for (std::stringstream& file : files) {
        const Host::Id id = Add("a", {.until = 1s});
        const auto sink = [&, &own = managers.back()](std::string_view block) {
            file << block;
            if (block[0] == '\3' && own.Now() > 0s) ++keyframes[own.Now()];
        };
        recorders.emplace_back(managers.back(), sink, RecorderOptions{1s, Host::KeyframeOffset(id, 1s)});
    }
    wall->Run();
    // 100 keyframes in 50 frames.
    BOOST_TEST(keyframes.size() == 50U);
    for (const auto& [now, count] : keyframes) BOOST_TEST(count <= 3);
    recorders.clear();
    BOOST_TEST(Player(game, files[42]).Run().ToText() == "the same in 50 frames, to 1s");
}

BOOST_AUTO_TEST_CASE(after_a_restore_a_key_comes_in_the_next_step) {
    a.fixedUpdate = [this](Probe& probe) {
        for (const Event& event : probe.Input().Events()) Note(std::to_string(event.at / 1ms) + "ms");
    };
    const Host::Id id = Add();
    const Snapshot start = managers[0].Save();
    wall->RunFor(5s);
    host->Feed(id, Event::Press(Key::A));
    managers[0].Restore(start);
    wall->RunFor(5ms);
    host->Feed(id, Event::Press(Key::B));
    wall->RunFor(95ms);
    BOOST_TEST(log == "5ms");
    BOOST_TEST(Ms(managers[0].Now()) == 100);
}

BOOST_AUTO_TEST_CASE(bad_pacing_is_refused) {
    CHECK_BAD_INPUT(Host(context.get_executor(), {.slots = 0}), "from 1 to 1024 slots");
    CHECK_BAD_INPUT(Host(context.get_executor(), {.speed = flatOut}), "flat out");
    CHECK_BAD_INPUT(Host(context.get_executor(), {.fps = Hz(3)}), "at least 4");
    CHECK_BAD_INPUT(Add("a", {.until = -1s}), "must end on the timeline");
    BOOST_TEST(host->Count() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
