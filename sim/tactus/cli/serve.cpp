#include <ostream>

#include <fmt/core.h>

#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/launch.hpp>
#include <tactus/cli/outputs.hpp>
#include <tactus/cli/record_options.hpp>
#include <tactus/cli/report.hpp>
#include <tactus/cli/serve_token.hpp>
#include <tactus/net/listener.hpp>

namespace tactus::detail {
namespace {

/// How long after their time frames were done.
struct FrameLateness {
    void Add(std::chrono::nanoseconds late, std::chrono::nanoseconds lost) {
        ++frames;
        total += late;
        worst = std::max(worst, late);
        dropped += lost;
    }
    [[nodiscard]] std::chrono::nanoseconds Mean() const { return total / std::max<std::int64_t>(frames, 1); }
    [[nodiscard]] std::string ToText() const {
        return fmt::format("{} frames, late by {:.2f} ms on average and {:.2f} ms at worst; {:.3f}s dropped", frames,
                           1000 * ToSeconds(Mean()), 1000 * ToSeconds(worst), ToSeconds(dropped));
    }

    std::int64_t frames = 0;
    std::chrono::nanoseconds total{}, worst{}, dropped{};
};

RoomOptions ReadRoomOptions(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    RoomOptions options{.token = ReadToken(invocation), .keyframeEvery = ReadRecorderOptions(invocation).keyframeEvery};
    const std::optional<std::uint64_t> most = arguments.Count("--max-players", 0, limits::players);
    options.playersToStart = arguments.Count("--players", 0, most.value_or(limits::players)).value_or(0);
    options.mostPlayers = most.value_or(std::max(options.mostPlayers, options.playersToStart));
    return options;
}

Pacing ReadServerPacing(const Arguments& arguments, Rate fps) {
    Pacing pacing{.speed = arguments.Speed("--speed").value_or(1), .fps = fps};
    if (pacing.speed == flatOut) throw InputError("a server follows the wall clock; give --speed a number");
    pacing.until = arguments.Time("--for").value_or(pacing.until);
    return pacing;
}

class Server {
public:
    explicit Server(Invocation& invocation)
        : invocation(invocation),
          launch(ReadLaunch(invocation)),
          options(ReadRoomOptions(invocation)),
          pacing(ReadServerPacing(invocation.arguments, launch.fps)),
          manager(invocation.game, launch.settings),
          outputs(invocation, manager),
          loop(invocation),
          runner(loop.Executor(), manager, pacing) {}

    Status Run() {
        const Address address = invocation.arguments.Parsed("--listen", ParseAddress).value_or(Address{});
        const std::optional<std::string> recordPath = invocation.ClaimOutput("--record", Output::Recording);
        LoadFirstScene(manager, launch);
        Listener listener{loop.Executor(), ChooseEndpoint(loop.Executor(), address, !options.token.empty())};
        std::optional<RecordingFile> recording;
        if (recordPath) recording.emplace(manager, *recordPath, ReadRecorderOptions(invocation), invocation.Warner());
        invocation.result.Add("address", listener.Where().ToText());
        Log("listening on " + listener.Where().ToText());
        if (options.playersToStart > 0) Log(fmt::format("waiting for players: {} needed", options.playersToStart));

        RunResult result;
        runner.Pause();
        runner.Start([&](const RunResult& ended) {
            result = ended;
            try {
                if (recording) recording->Finish();
            } catch (const Error&) {
                result.error = std::current_exception();
            }
            // The cause may name the server's files, so clients are not told it.
            listener.Finish(result.error ? "it stopped with an error" : "", [this] { loop.Stop(); });
        });
        Room room{manager,
                  options,
                  {.feed = [this](Event event) { runner.Feed(std::move(event)); },
                   .start = [this] { Start(); },
                   .log = [this](const std::string& line) { Log(line); }}};
        runner.OnFrame([&](const FrameResult& frame) {
            room.Publish();
            Measure(frame, room);
        });
        listener.Serve(room);
        loop.Run([this] { runner.Cancel(); }, {});

        Log("ended after " + overall.ToText());
        if (result.error) std::rethrow_exception(result.error);
        Report(room.Counts());
        return Status::Good;
    }

private:
    void Log(const std::string& line) const {
        invocation.console.err << fmt::format("[{:8.3f}s] {}\n", ToSeconds(manager.Now()), line) << std::flush;
    }

    void Start() {
        Log("started");
        began = lastLogged = SteadyNow();
        runner.Resume();
    }

    /// A line a minute, and one a second while time is being dropped.
    void Measure(const FrameResult& frame, const Room& room) {
        const std::chrono::nanoseconds now = SteadyNow();
        const auto due =
            std::chrono::duration_cast<std::chrono::nanoseconds>((manager.Now() + overall.dropped) / pacing.speed);
        for (FrameLateness* lateness : {&overall, &recent})
            lateness->Add(std::max(now - began - due, 0ns), frame.dropped);
        if (now - lastLogged < (recent.dropped > 0ns ? 1s : 60s)) return;
        Log(fmt::format("{} connected, {} playing; {}", room.Clients(), room.Players(),
                        std::exchange(recent, {}).ToText()));
        lastLogged = now;
    }

    void Report(const RoomCounts& counts) {
        for (const std::string& warning : manager.Warnings()) invocation.Warn(warning);
        ReportState(invocation, manager);
        outputs.Report();
        Value clients = Value::Object();
        clients.Add("joined", counts.joined).Add("refused", counts.refused).Add("dropped", counts.dropped);
        Value lateness = Value::Object();
        lateness.Add("frames", overall.frames).Add("mean_ns", overall.Mean().count());
        lateness.Add("worst_ns", overall.worst.count()).Add("dropped_ns", overall.dropped.count());
        invocation.result.Add("clients", std::move(clients)).Add("lateness", std::move(lateness));
    }

    Invocation& invocation;
    const Launch launch;
    const RoomOptions options;
    const Pacing pacing;
    SceneManager manager;
    Outputs outputs;
    EventLoop loop;
    Runner runner;
    std::chrono::nanoseconds began{}, lastLogged{};
    FrameLateness overall, recent;
};

}  // namespace

Command ServeCommand() {
    return {
        "serve", "Run a scene as a server for `join`", "serve SCENE --players 2 --record game.tactus",
        LaunchOptions(true) +
            Options{{"--listen", "HOST:PORT", "Beyond loopback needs a token (default: " + Address{}.ToText() + ")"},
                    TokenOption(),
                    {"--players", "N", "Wait for this many players before starting (default: 0)"},
                    {"--max-players", "N", "Refuse more players than this (default: 16)"},
                    {"--for", "TIME", "How much of the timeline to run (default: until it quits or is stopped)"},
                    {"--speed", "X", "Seconds of timeline in a second (default: 1)"}} +
            RecordOptions(),
        [](Invocation& invocation) { return Server{invocation}.Run(); }};
}

}  // namespace tactus::detail
