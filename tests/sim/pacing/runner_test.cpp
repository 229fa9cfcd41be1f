#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <support/fake_time.hpp>
#include <support/probe.hpp>
#include <support/refusal.hpp>

#include <tactus/pacing/runner.hpp>

namespace tactus::test {
namespace {

struct RunnerRig : ProbeRig {
    RunnerRig() { manager.LoadScene("a"); }

    void Start(const Pacing& pacing) {
        runner.emplace(context.get_executor(), manager, pacing, wall);
        runner->OnFrame([this](const FrameResult& frame) {
            frames.push_back(frame);
            if (onFrame) onFrame();
        });
        runner->Start([this](const RunResult& result) { results.push_back(result); });
    }

    [[nodiscard]] RunResult Result() const {
        BOOST_TEST_REQUIRE(results.size() == 1U);
        return results[0];
    }
    [[nodiscard]] std::string Failure() const { return Result().error ? detail::MessageOf(Result().error) : "none"; }

    /// Makes the scene note "tick@milliseconds" for each event that it reads.
    void NoteEvents() {
        a.fixedUpdate = [this](Probe& probe) {
            for (const Event& event : probe.Input().Events()) {
                Note(std::to_string(probe.Tick()) + '@' + std::to_string(event.at / 1ms));
            }
        };
    }

    boost::asio::io_context context;
    std::shared_ptr<FakeTime> wall = std::make_shared<FakeTime>(context);
    std::optional<Runner> runner;
    std::function<void()> onFrame;
    std::vector<FrameResult> frames;
    std::vector<RunResult> results;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(Running, RunnerRig)

BOOST_AUTO_TEST_CASE(SpeedChangesTheWallTimeAndNothingElse) {
    for (const double speed : {0.001, 0.25, 1.0, 3.0, 8.0, 1e6, flatOut}) {
        BOOST_TEST_INFO_SCOPE("speed " << speed);
        RunnerRig rig;
        rig.Start({.speed = speed, .until = 2s});
        rig.wall->Run();
        BOOST_TEST(std::abs(Ms(rig.wall->Elapsed()) - 2000 / speed) < 2e-6);
        BOOST_TEST(rig.frames.size() == 120U);
        BOOST_TEST(rig.Top().Tick() == 100U);
        BOOST_TEST(Ms(rig.Result().dropped) == 0);
        BOOST_TEST(!rig.Result().cancelled);
    }
}

BOOST_AUTO_TEST_CASE(FramesEndOnTheGridAndOnTime) {
    onFrame = [&] {
        const auto frame = static_cast<std::int64_t>(frames.size());
        BOOST_TEST(manager.Now().count() == (frame * 1'001'000'000'000 + 29'999) / 30'000);
        BOOST_TEST(wall->Elapsed().count() == manager.Now().count());
    };
    Start({.fps = Hz(30'000, 1001), .until = 10'010ms});
    wall->Run();
    BOOST_TEST(frames.size() == 300U);
}

BOOST_AUTO_TEST_CASE(ARunEndsAtItsInstantItsTickOrAQuit) {
    Start({.until = 25ms});
    wall->Run();
    BOOST_TEST(Ms(manager.Now()) == 25);
    Start({.limits = {.lastTick = 7}});
    wall->Run();
    BOOST_TEST(Ms(manager.Now()) == 140);
    a.fixedUpdate = [](Probe& probe) { probe.Quit(); };
    Start({});
    wall->Run();
    BOOST_TEST(Ms(manager.Now()) == 160);
    BOOST_TEST(results.size() == 3U);
}

BOOST_AUTO_TEST_CASE(FlatOutLeavesNoFrameOutAndSharesTheExecutor) {
    std::size_t framesBeforeOtherWork = 0;
    onFrame = [&] {
        wall->Stall(1s);
        if (frames.size() == 1) boost::asio::post(context, [&] { framesBeforeOtherWork = frames.size(); });
    };
    Start({.speed = flatOut, .until = 1s});
    wall->Run();
    BOOST_TEST(frames.size() == 60U);
    BOOST_TEST(framesBeforeOtherWork == 1U);
    BOOST_TEST(Ms(Result().dropped) == 0);
}

BOOST_AUTO_TEST_CASE(APauseIsNotCaughtUpOn) {
    Start({.fps = Hz(50)});
    wall->RunFor(100ms);
    runner->Pause();
    runner->Pause();
    wall->RunFor(5s);
    BOOST_TEST(runner->IsPaused());
    BOOST_TEST(!context.stopped());
    BOOST_TEST(Ms(manager.Now()) == 100);
    runner->Resume();
    wall->RunFor(100ms);
    BOOST_TEST(Ms(manager.Now()) == 200);
    BOOST_TEST(frames.size() == 10U);
}

BOOST_AUTO_TEST_CASE(EachStepRunsOneFrame) {
    Start({.fps = Hz(50), .until = 60ms});
    runner->Step();
    runner->Step();
    wall->RunFor(1s);
    BOOST_TEST(runner->IsPaused());
    BOOST_TEST(Ms(manager.Now()) == 40);
    BOOST_TEST(results.empty());
    runner->Step();
    runner->Step();
    wall->Run();
    BOOST_TEST(frames.size() == 3U);
    BOOST_TEST(!Result().cancelled);
}

BOOST_AUTO_TEST_CASE(ANewSpeedKeepsTheTimeAlreadyWaited) {
    Start({.fps = Hz(10), .until = 100ms});
    wall->RunFor(60ms);
    runner->SetSpeed(4);
    wall->Run();
    BOOST_TEST(Ms(wall->Elapsed()) == 70);
    BOOST_TEST(runner->GetSpeed() == 4);
}

BOOST_AUTO_TEST_CASE(CancelCallsTheHandlerOnceThroughTheExecutor) {
    Start({.fps = Hz(50)});
    CHECK_REFUSED(runner->Start({}), "already been started");
    wall->RunFor(50ms);
    runner->Cancel();
    runner->Cancel();
    BOOST_TEST(results.empty());
    wall->RunFor(1s);
    BOOST_TEST(Result().cancelled);
    BOOST_TEST(frames.size() == 2U);
    BOOST_TEST(context.stopped());
}

BOOST_AUTO_TEST_CASE(LateFramesAreLeftOutAndNoTimeIsLost) {
    Start({.fps = Hz(50), .until = 1s});
    wall->RunFor(100ms);
    wall->Stall(110ms);
    wall->Run();
    BOOST_TEST(Ms(frames.at(5).length) == 100);
    BOOST_TEST(frames.size() == 46U);
    BOOST_TEST(Ms(wall->Elapsed()) == 1000);
    BOOST_TEST(Ms(Result().dropped) == 0);
}

BOOST_AUTO_TEST_CASE(AStallOrAJumpForwardGivesOneShortFrameAndIsReported) {
    for (const auto move : {&FakeTime::Stall, &FakeTime::Jump}) {
        RunnerRig rig;
        rig.Start({.fps = Hz(100), .until = 1s});
        rig.wall->RunFor(100ms);
        (*rig.wall.*move)(1h);
        rig.wall->Run();
        BOOST_TEST(Ms(rig.frames.at(10).length) == 250);
        BOOST_TEST(Ms(rig.frames.at(11).length) == 10);
        // After a jump, the wait for the next frame still runs its course.
        BOOST_TEST(Ms(rig.frames.at(10).dropped) == Ms(1h - 250ms + (move == &FakeTime::Jump ? 10ms : 0ms)));
        BOOST_TEST(Ms(rig.Result().dropped) == Ms(rig.frames.at(10).dropped));
    }
}

BOOST_AUTO_TEST_CASE(TimeAfterTheEndOfARunIsNotDropped) {
    Start({.until = 200ms});
    wall->RunFor(100ms);
    wall->Stall(1h);
    wall->Run();
    BOOST_TEST(Ms(manager.Now()) == 200);
    BOOST_TEST(Ms(Result().dropped) == 0);
}

BOOST_AUTO_TEST_CASE(AJumpBackCostsOneWait) {
    Start({.fps = Hz(50), .until = 1s});
    wall->RunFor(100ms);
    wall->Jump(-1h);
    wall->Run();
    BOOST_TEST(frames.size() == 50U);
    BOOST_TEST(Ms(wall->Elapsed()) == 1020);
    BOOST_TEST(Ms(Result().dropped) == 0);
}

BOOST_AUTO_TEST_CASE(StepsSlowerThanRealTimeKeepFramesBounded) {
    a.fixedUpdate = [&](Probe&) { wall->Stall(30ms); };
    Start({.until = 10s});
    wall->Run();
    BOOST_TEST(Top().Tick() == 500U);
    BOOST_TEST(Ms(std::ranges::max(frames, {}, &FrameResult::length).length) == 250);
    // 15 s of work for 10 s of timeline, less what was still owed at the end.
    BOOST_TEST(Ms(Result().dropped) > 4250);
    BOOST_TEST(Ms(Result().dropped) <= 5020);
}

BOOST_AUTO_TEST_CASE(TheStepBudgetDropsTimeOnlyWhenPaced) {
    for (const double speed : {1.0, flatOut}) {
        RunnerRig rig;
        rig.Start({.speed = speed, .fps = Hz(10), .until = 1s, .limits = {.steps = 1}});
        rig.wall->Run();
        BOOST_TEST(Ms(rig.frames.at(0).length) == 20);
        BOOST_TEST(rig.Top().Tick() == 50U);
        BOOST_TEST((rig.Result().dropped > 0ns) == (speed == 1));
    }
}

BOOST_AUTO_TEST_CASE(AnEventGetsTheInstantOfItsArrival) {
    NoteEvents();
    Start({.speed = 2, .fps = Hz(10), .until = 200ms});
    for (const auto gap : {5ms, 20ms, 40ms}) {
        wall->RunFor(gap);
        runner->Feed(Event::Press(Key::A));
    }
    wall->Run();
    BOOST_TEST(log == "1@10 3@50 7@130");
}

BOOST_AUTO_TEST_CASE(EventsKeepTheirOrderThroughAStallAndAPause) {
    NoteEvents();
    Start({.fps = Hz(50), .until = 1s});
    runner->Pause();
    wall->RunFor(1s);
    runner->Feed(Event::Press(Key::A));
    runner->Resume();
    wall->RunFor(100ms);
    wall->Stall(1h);
    runner->Feed(Event::Press(Key::B));
    runner->Pause();
    runner->Feed(Event::Release(Key::B));
    runner->Resume();
    wall->Run();
    BOOST_TEST(log == "1@0 18@350 18@350");
}

BOOST_AUTO_TEST_CASE(ExceptionsReachTheHandler) {
    for (const double speed : {1.0, flatOut}) {
        RunnerRig scene;
        scene.a.fixedUpdate = [](Probe&) { throw std::runtime_error("from the scene"); };
        scene.Start({.speed = speed});
        scene.wall->Run();
        BOOST_TEST(scene.Failure().find("from the scene") != std::string::npos);

        RunnerRig hook;
        hook.onFrame = [] { throw std::runtime_error("from the hook"); };
        hook.Start({.speed = speed});
        hook.wall->Run();
        BOOST_TEST(hook.Failure() == "from the hook");
        BOOST_TEST(hook.frames.size() == 1U);
    }
}

BOOST_AUTO_TEST_CASE(AnExceptionAfterCancelInTheSameFrameIsNotLost) {
    onFrame = [&] {
        runner->Cancel();
        throw std::runtime_error("after all");
    };
    Start({});
    wall->Run();
    BOOST_TEST(Failure() == "after all");
}

BOOST_AUTO_TEST_CASE(AHookMayDestroyTheRunner) {
    for (const double speed : {1.0, flatOut}) {
        RunnerRig rig;
        rig.onFrame = [&] {
            if (rig.frames.size() == 5) rig.runner.reset();
        };
        rig.Start({.speed = speed});
        rig.wall->Run();
        BOOST_TEST(rig.frames.size() == 5U);
        BOOST_TEST(rig.results.empty());
        BOOST_TEST(rig.context.stopped());
    }
}

BOOST_AUTO_TEST_CASE(ARunnerDestroyedInMidFrameCallsNoHook) {
    a.update = [](Probe& probe) { probe.Emit("done", ""); };
    manager.OnOutput([&](const std::string&, const std::string&) { runner.reset(); });
    Start({});
    wall->Run();
    BOOST_TEST(!runner);
    BOOST_TEST(frames.empty());
}

BOOST_AUTO_TEST_CASE(AHookMayReplaceItself) {
    Start({.fps = Hz(50), .until = 40ms});
    auto owned = std::make_shared<int>();
    const std::weak_ptr<int> watched = owned;
    const std::function<void()> replace = [&] {
        runner->OnFrame([&](const FrameResult&) { Note("second"); });
        Note(watched.expired() ? "destroyed" : "first");
    };
    runner->OnFrame([&replace, owned = std::move(owned)](const FrameResult&) { replace(); });
    wall->Run();
    BOOST_TEST(log == "first second");
}

BOOST_AUTO_TEST_CASE(BadPacingIsRefused) {
    for (const double speed : {0.0, -1.0, 0.0009, 1e7, std::nan("")}) CHECK_BAD_INPUT(Start({.speed = speed}), "speed");
    CHECK_BAD_INPUT(Start({.fps = Hz(3)}), "at least 4");
    CHECK_BAD_INPUT(Start({.spin = 1s}), "spin");
    CHECK_BAD_INPUT(Start({.until = -1ns}), "on the timeline");
    Start({});
    CHECK_BAD_INPUT(runner->SetSpeed(0), "speed");
}

BOOST_AUTO_TEST_CASE(TheSteadyClockIsNeverEarly) {
    Runner steady{context.get_executor(), manager, {.spin = 1ms, .until = 30ms}};
    const auto start = std::chrono::steady_clock::now();
    steady.Start({});
    context.run();
    BOOST_TEST(Ms(manager.Now()) == 30);
    BOOST_TEST(Ms(std::chrono::steady_clock::now() - start) >= 30);
}

BOOST_AUTO_TEST_CASE(after_a_restore_the_run_goes_on_at_once_and_a_key_comes_in_the_next_step) {
    NoteEvents();
    const Snapshot start = manager.Save();
    Start({.fps = Hz(50)});
    wall->RunFor(5s);
    runner->Feed(Event::Press(Key::A));
    manager.Restore(start);
    wall->RunFor(5ms);
    runner->Feed(Event::Press(Key::B));
    wall->RunFor(95ms);
    BOOST_TEST(log == "1@5");
    BOOST_TEST((manager.Now() == 100ms));
    runner->Cancel();
    wall->Run();
    BOOST_TEST((Result().dropped == 0ns));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test
