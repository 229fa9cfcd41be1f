// A program written for the first release, which must build and pass with every later one. Never edit it to make it
// pass.

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <source_location>
#include <sstream>
#include <string>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include <tactus/analysis/check.hpp>
#include <tactus/main.hpp>
#include <tactus/pacing/frame_source.hpp>
#include <tactus/pacing/host.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/pacing/runner.hpp>
#include <tactus/pacing/time_source.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/replay/verdict.hpp>
#include <tactus/scene/frame.hpp>
#include <tactus/scene/handle.hpp>
#include <tactus/scene/input_block.hpp>
#include <tactus/scene/object_range.hpp>
#include <tactus/scene/observer.hpp>
#include <tactus/scene/services.hpp>
#include <tactus/scene/settings.hpp>
#include <tactus/scene/simulation_error.hpp>
#include <tactus/scene/snapshot.hpp>
#include <tactus/state/compare.hpp>
#include <tactus/tactus.hpp>

using namespace tactus;

// Names that a game may well have, and that `using namespace tactus` must not make ambiguous.
struct Alarm {};
struct Sequence {};
struct Room {};
struct Guest {};
struct Session {};
struct FrontEnd {};
struct Command {};
struct Engine {};
struct Inspector {};
struct Edition {};

namespace {

[[maybe_unused]] const std::tuple<Alarm, Sequence, Room, Guest, Session, FrontEnd, Command, Engine, Inspector, Edition>
    ownNames;

void Expect(bool holds, std::source_location place = std::source_location::current()) {
    if (holds) return;
    std::printf("line %u does not hold\n", place.line());
    std::exit(1);
}

struct Purse : Service {
    int gold = 0;
    TACTUS_STATE(Purse, Service, gold)
};

struct Coin : GameObject {
    struct Taken : State<Coin> {
        void Enter() override { Services().Resolve<Purse>().gold += 1; }
    };
    struct Falling : State<Coin> {
        void FixedUpdate() override {
            Owner().transform.position.y() -= Dt();
            if (TimeInState() >= 100ms) ChangeTo<Taken>();
        }
    };

    void Start() override { mode.ChangeTo<Falling>(); }
    void FixedUpdate() override {
        mode.FixedUpdate();
        if (mode.Is<Taken>()) Destroy();
    }

    StateMachine<Falling, Taken> mode{*this};
    TACTUS_STATE(Coin, GameObject, mode)
};

Motion<double>& Lengthen(Motion<double>& motion) { return motion.Wait(1s); }

struct Mint : Scene {
    void Start() override {
        worth =
            Param("worth", 1.0) * Table{Asset("prices"), AssetSource("prices"), {"item", "price"}}.Number(0, "price");
        slow = Time().AddClock("slow", Hz(10), Clock::Gameplay);
        path = Lengthen(Motion<double>{}.By(4, 1s));
    }
    void FixedUpdate() override {
        if (strike.Pressed(Input())) last = Spawn<Coin>();
        for (const Event& event : Input(anyPlayer).Events()) {
            if (event.kind == Event::Kind::Message) Emit("echo", event.text);
        }
        if (Input().Pressed(Key::P)) PushScene("pause");
        if (Input().Pressed(Key::X)) throw std::runtime_error("struck x");
        menu.Handle(Input());
        path.Advance(Elapsed());
        chimes += bell.Advance(Elapsed());
        luck = Random("luck").Int(1, 6) + Sin(Time().Time(slow));
    }
    void Render(Canvas& canvas) const override {
        canvas.Text(0, 0, "coins " + std::to_string(FindAll<Coin>().size()), Bold(Color{0xffc857}));
        menu.Draw(canvas, {0, 1, 10, 2});
    }

    Action strike{"strike", {Key::Space}};
    Menu menu{{"buy", "sell"}};
    Handle<Coin> last;
    Clock slow;
    Motion<double> path;
    Timer bell = Timer::Every(250ms);
    std::int64_t chimes = 0;
    double worth = 0, luck = 0;
    TACTUS_STATE(Mint, Scene, menu, last, slow, path, bell, chimes, worth, luck)
};

struct Pause : Scene {
    void Start() override {
        hold = Time().Hold(Clock::Gameplay, "pause");
        StartCoroutine([this] { return Close(); }, Clock::UI);
    }
    Task Close() {
        const InputBlock block = BlockInput();
        co_await Wait(100ms);
        Tween<double> fade{0, 1, 100ms, Ease::OutQuad};
        co_await Play(fade);
        co_await After(100ms, [] {}, Clock::UI);
        PopScene();
    }

    PauseHold hold;
    TACTUS_STATE(Pause, Scene, hold)
};

/// Passes every call on, but reports twice the time.
class Doubling final : public ITimeService {
public:
    [[nodiscard]] double DeltaTime(Clock clock) const override { return 2 * usual->DeltaTime(clock); }
    [[nodiscard]] double FixedDeltaTime(Clock clock) const override { return usual->FixedDeltaTime(clock); }
    [[nodiscard]] double UnscaledDeltaTime(Clock clock) const override { return usual->UnscaledDeltaTime(clock); }
    [[nodiscard]] double StepSize(Clock clock) const override { return usual->StepSize(clock); }
    [[nodiscard]] std::uint64_t Ticks(Clock clock) const override { return usual->Ticks(clock); }
    [[nodiscard]] double Alpha(Clock clock) const override { return usual->Alpha(clock); }
    [[nodiscard]] double Time(Clock clock) const override { return usual->Time(clock); }
    [[nodiscard]] double UnscaledTime(Clock clock) const override { return usual->UnscaledTime(clock); }
    Clock AddClock(std::string name, Rate rate) override { return usual->AddClock(name, rate); }
    Clock AddClock(std::string name, Rate rate, Clock parent) override { return usual->AddClock(name, rate, parent); }
    [[nodiscard]] double GetTimeScale(Clock clock) const override { return usual->GetTimeScale(clock); }
    void SetTimeScale(Clock clock, double scale) override { usual->SetTimeScale(clock, scale); }
    void Pause(Clock clock) override { usual->Pause(clock); }
    void Resume(Clock clock) override { usual->Resume(clock); }
    [[nodiscard]] bool IsPaused(Clock clock) const override { return usual->IsPaused(clock); }
    [[nodiscard]] int GetPauseCount(Clock clock) const override { return usual->GetPauseCount(clock); }
    PauseHold Hold(Clock clock, std::string reason) override { return usual->Hold(clock, reason); }
    void SetGlobalTimeScale(double scale) override { usual->SetGlobalTimeScale(scale); }
    void PauseAll() override { usual->PauseAll(); }
    void ResumeAll() override { usual->ResumeAll(); }

    std::unique_ptr<ITimeService> usual;
};

struct Counting final : Observer {
    void OnEvent(const Event& /*event*/) override { ++events; }
    void OnFrame(const FrameResult& frame) override { steps += frame.steps; }
    void OnFailure(const FrameResult& /*frame*/, const std::exception_ptr& /*error*/) override { ++failures; }
    [[nodiscard]] std::chrono::nanoseconds NextSample() const override { return (samples + 1) * 100ms; }
    void OnSample() override { ++samples; }

    int events = 0, failures = 0, samples = 0;
    std::uint64_t steps = 0;
};

/// A wall clock on which every wait is over at once.
struct Hasty final : TimeSource {
    explicit Hasty(boost::asio::io_context& context) : context(context) {}
    std::chrono::nanoseconds Now() override { return now; }
    void Wait(std::chrono::nanoseconds from, std::chrono::nanoseconds delay, std::function<void()> wake) override {
        now = from + delay;
        boost::asio::post(context, std::move(wake));
    }
    void CancelWait() override {}

    boost::asio::io_context& context;
    std::chrono::nanoseconds now{};
};

Game MakeMint() {
    Game game{"mint"};
    game.SetVersion("1");
    game.SetRate(Clock::Gameplay, Hz(50));
    game.AddScene<Mint>("mint");
    game.AddScene<Pause>("pause");
    game.DescribeScene("mint", "Strikes coins");
    game.AddObject<Coin>("coin");
    game.AddService<Purse>("purse");
    game.AddAsset("prices", "item;price\ncoin;2,5\n");
    return game;
}

const Mint& MintOf(const SceneManager& manager) { return dynamic_cast<const Mint&>(*manager.GetCurrentScene()); }

void RunRecordAndReplay(const Game& game) {
    SceneManager manager{game, Settings{7, {{"worth", 2}}}};
    std::string echo;
    manager.OnOutput([&](const std::string& /*name*/, const std::string& value) { echo = value; });
    manager.LoadScene<Mint>();
    std::stringstream file;
    Recorder recorder{manager, file, RecorderOptions{500ms}};
    Counting counting;
    manager.Attach(counting);
    for (const Event& event : ParseScript("0.1 tap space\n0.2 tap down\n0.3 message say hello\n0.5 tap p\n").events)
        manager.FeedAt(event.at, event);
    for (int frame = 0; frame < 100; ++frame) manager.RunFrame(20ms);
    recorder.Finish();
    Expect(counting.events == 7 && counting.samples == 20 && counting.steps > 100);
    Expect(echo == "hello" && MintOf(manager).worth == 5 && MintOf(manager).menu.selected == 1);
    Expect(manager.Services().Resolve<Purse>().gold == 1 && !MintOf(manager).last && MintOf(manager).path.Value() == 4);
    Expect(manager.Clocks().back().name == "slow" && manager.Warnings().empty());
    Canvas canvas{20, 3};
    manager.Render(canvas);
    Expect(canvas.ToText().starts_with("coins 0\n") && canvas.At(0, 0).Text() == "c");

    Player player{game, file, PlayerOptions{true}};
    Expect(player.Run().kind == Verdict::Kind::Same && player.Manager().Hash() == manager.Hash());
    player.Seek(400ms);
    Expect(player.Manager().Now() == 400ms && player.GetSpan()->end == 2s);

    SceneManager other{game};
    Expect(other.Restore(Snapshot::FromBytes(manager.Save().ToBytes())).empty() &&
           other.StateJson() == manager.StateJson());
    manager.Feed(Event::Press(Key::X));
    try {
        manager.Advance(1s);
        Expect(false);
    } catch (const SimulationError& error) {
        Expect(error.Where().scene == "mint" && manager.HasFailed() && counting.failures == 1);
    }
    manager.Detach(counting);
}

void ReplaceTime(const Game& game) {
    SceneManager manager{game};
    manager.LoadScene("mint");
    auto doubling = std::make_unique<Doubling>();
    Doubling& installed = *doubling;
    installed.usual = manager.Services().Replace<ITimeService>(std::move(doubling));
    const Handle<Coin> coin = manager.GetCurrentScene()->Spawn<Coin>();
    manager.Advance(20ms);
    Expect(coin->transform.position.y() == -0.04);
    manager.Time().Pause(Clock::Gameplay);
    manager.Services().Replace<ITimeService>(std::make_unique<NullTimeService>());
    manager.Advance(20ms);
    Expect(manager.Time().Ticks(Clock::Gameplay) == 2);
}

void Pace(const Game& game) {
    boost::asio::io_context context;
    std::deque<SceneManager> managers;
    for (int count = 0; count < 3; ++count) managers.emplace_back(game).LoadScene("mint");
    int frames = 0, ends = 0;
    const auto count = [&](const RunResult& result) { ends += result.error || result.cancelled ? 0 : 1; };

    Runner runner{context.get_executor(), managers[0], Pacing{2, Hz(25), 0ns, 1s}, std::make_shared<Hasty>(context)};
    runner.OnFrame([&](const FrameResult& /*frame*/) { ++frames; });
    runner.Start(count);
    runner.Feed(Event::Press(Key::Space));
    Host host{context.get_executor(), HostPacing{1, Hz(50), 4}, std::make_shared<Hasty>(context)};
    const Host::Id id = host.Add(managers[1], {.onEnd = count, .until = 1s});
    host.Add(managers[2], {.onEnd = count, .limits = {.lastTick = 10}});
    host.Feed(id, Event::Press(Key::Space));
    context.run();
    Expect(frames == 25 && ends == 3 && host.Count() == 0 && host.Load().dropped == 0ns);
    Expect(MintOf(managers[0]).chimes == 4 && managers[1].Services().Resolve<Purse>().gold == 1 &&
           managers[2].Now() == 200ms);
}

}  // namespace

int main() {
    const Game game = MakeMint();
    RunRecordAndReplay(game);
    ReplaceTime(game);
    Pace(game);
    const CheckReport report =
        Check(game, "mint", CheckOptions{{}, Hz(50), 1s, 1, ParseScript("0.1 tap space").events});
    Expect(report.Passed() && report.runs == 1);
    int (*const start)(const Game&, int, const char* const*) = Main;
    const std::vector<const char*> words{"mint",   "run", "mint",  "--ticks", "10",
                                         "--seed", "3",   "--set", "worth=2", "--json"};
    return start(game, static_cast<int>(words.size()), words.data());
}
