#include <deque>
#include <future>
#include <ostream>
#include <thread>

#include <boost/asio/post.hpp>
#include <fmt/format.h>

#include <tactus/cli/command.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/scene_run.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/process/system.hpp>
#include <tactus/process/thread_pool.hpp>
#include <tactus/sweep/file.hpp>
#include <tactus/sweep/sweep.hpp>

namespace tactus::detail {

/// The result of `sweep` and of `merge`. Failed if any run did.
Status ReportSweep(Invocation& invocation, const SweepSummary& summary, const std::string& path);

Status ReportSweep(Invocation& invocation, const SweepSummary& summary, const std::string& path) {
    if (const std::vector<std::string> empty = summary.EmptyFields(); !empty.empty()) {
        invocation.Warn("no run ended with a value for " + Excerpt(Join(empty)) +
                        "; --fields are read from the scene in which a run ends");
    }
    summary.AddTo(invocation.result.Add("file", path));
    invocation.Print(Printable(path) + ": " + summary.ToText());
    return summary.Failures() == 0 ? Status::Good : Status::Failed;
}

namespace {

/// Adds the name of each clock that --vary-rate gives to `clocks`.
SweepPlan ReadSweepPlan(const Invocation& invocation, const Settings& settings, std::vector<std::string>& clocks) {
    const Arguments& arguments = invocation.arguments;
    if (arguments.Has("--seed") && arguments.Has("--seeds")) throw InputError("give --seed or --seeds, not both");
    std::vector<SweepAxis> axes;
    for (const auto& [key, values] : arguments.Pairs("--vary")) {
        if (settings.params.contains(key)) throw InputError("both --set and --vary give " + Excerpt(key));
        try {
            axes.push_back({key, ParseAxisValues(values)});
        } catch (const InputError& error) {
            throw InputError(fmt::format("--vary {}: {}", key, error.what()));
        }
    }
    for (const auto& [given, values] : arguments.Pairs("--vary-rate")) {
        const std::string& clock = clocks.emplace_back(ClockName(invocation.game, given));
        if (settings.rates.contains(clock)) throw InputError("both --rate and --vary-rate give " + Excerpt(clock));
        try {
            axes.push_back({clock + "_hz", ParseAxisValues(values)});
            for (const std::string& rate : axes.back().values) static_cast<void>(ParseRate(rate));
        } catch (const Error& error) {
            throw InputError(fmt::format("--vary-rate {}: {}", given, error.what()));
        }
    }
    const std::vector<SeedRange> oneSeed{{settings.seed, settings.seed}};
    return {arguments.Parsed("--seeds", ParseSeeds).value_or(oneSeed), std::move(axes)};
}

SweepSpec ReadSweepSpec(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const Launch launch = ReadLaunch(invocation);
    if (arguments.Has("--trace-every") && !arguments.Has("--trace-dir"))
        throw InputError("--trace-every needs --trace-dir FOLDER");
    std::vector<std::string> clocks;
    return {launch,
            ReadLength(arguments),
            ReadInputs(invocation),
            ReadSweepPlan(invocation, launch.settings, clocks),
            arguments.List("--fields"),
            clocks,
            arguments.Has("--fail-on-nan"),
            arguments.Text("--trace-dir").value_or(""),
            arguments.Time("--trace-every").value_or(0ns)};
}

std::string DescribeSweep(const Sweep& sweep, std::chrono::nanoseconds spent) {
    const std::uint64_t done = sweep.Written();
    std::string text = fmt::format("{} of {} runs ({}%), {} failed", done, sweep.Rows(),
                                   100 * done / std::max<std::uint64_t>(sweep.Rows(), 1), sweep.Failures());
    if (done == sweep.Resumed()) return text;
    const double each = ToSeconds(spent) / static_cast<double>(done - sweep.Resumed());
    return text + fmt::format(", about {:.0f}s left", each * static_cast<double>(sweep.Rows() - done));
}

/// The sweep runs on another thread, so that this one stays free for signals, warnings and progress.
void AwaitSweep(Invocation& invocation, EventLoop& loop, Sweep& sweep, std::size_t threads, std::atomic<bool>& stop) {
    const auto warn = [&](const std::string& warning) {
        post(loop.Executor(), [&, warning] { invocation.Warn(warning); });
    };
    std::packaged_task<void()> work{[&] { sweep.Run(threads, warn); }};
    std::future<void> done = work.get_future();
    [[maybe_unused]] const std::future<void> thread = std::async(std::launch::async, [&] {
        work();
        post(loop.Executor(), [&] { loop.Stop(); });
    });
    const auto began = std::chrono::steady_clock::now();
    loop.Run([&] { stop = true; }, [&] { return DescribeSweep(sweep, std::chrono::steady_clock::now() - began); });
    done.get();
}

Status RunSweep(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    std::atomic<bool> stop = false;
    const SweepRuns runs{invocation.game, ReadSweepSpec(invocation), stop};
    const std::size_t threads = arguments.Count("--jobs", 1, limits::sweepJobs).value_or(UsableCores());
    SweepOutput output{*invocation.ClaimOutput("--out"), arguments.Parsed("--shard", ParseShard).value_or(Shard{}),
                       arguments.Has("--restart")};
    output.mostRecordings = arguments.Count("--record-failed").value_or(output.mostRecordings);
    invocation.ClaimOutput(output.StampPath().string(), "the sweep's stamp");
    invocation.ClaimOutputsIn(output.RecordingFolder(), "the recording of a failed run",
                              [](const std::string& name) { return RunOfFile(name, ".tactus").has_value(); });
    if (!runs.TraceFolder().empty()) {
        invocation.ClaimOutputsIn(runs.TraceFolder(), "--trace-dir",
                                  [](const std::string& name) { return RunOfFile(name, ".csv").has_value(); });
        ExpectOnlyTraces(runs, output);
    }
    ExpectRoomForThreads(static_cast<std::size_t>(std::min<std::uint64_t>(threads, runs.Identity().runs)) + 2);

    EventLoop loop{invocation};
    loop.WaitForThreads([&] { return runs.DescribeUnfinished(); });
    Sweep sweep{runs, output, stop};
    if (sweep.Resumed() > 0) {
        invocation.console.err << fmt::format("{} already has {} of its {} runs\n", Printable(output.path),
                                              sweep.Resumed(), sweep.Rows());
    }
    AwaitSweep(invocation, loop, sweep, threads, stop);

    const bool isComplete = sweep.Written() == sweep.Rows();
    invocation.result.Add("resumed", sweep.Resumed()).Add("complete", isComplete).Add("recordings", sweep.Recordings());
    if (!isComplete)
        invocation.Warn(
            fmt::format("stopped after {} of {} runs; the same command carries on", sweep.Written(), sweep.Rows()));
    const Status status = ReportSweep(invocation, sweep.Summary(), output.path);
    if (sweep.Recordings() > 0) {
        invocation.Print(fmt::format("recorded {} of the failed runs in {}", sweep.Recordings(),
                                     Printable(output.RecordingFolder().string())));
    }
    return status;
}

}  // namespace

Command SweepCommand() {
    return {"sweep", "Run a scene for many seeds and parameter values, on all cores",
            "sweep SCENE --for 10s --seeds 1..1000 -o runs.csv",
            LaunchOptions(SceneIs::Required) + LengthOptions() +
                Options{{"--seeds", "A..B", "The seeds: 1..10000, or 1,5,10..20 (default: that of --seed)"},
                        {"--vary", "KEY=A,B", "Run each value of a parameter: kp=1,2 or kp=0..1:0.25", true},
                        {"--vary-rate", "CLOCK=A,B", "Run each rate of a clock: control=25,50", true},
                        {"--fail-on-nan", "", "A run fails if one of its fields ends as NaN or an infinity"},
                        {"--trace-dir", "FOLDER", "Write the fields of each run over time, as run-N.csv"},
                        {"--trace-every", "TIME", "The time between the rows of a trace (default: every frame)"},
                        {"--fields", "A,B", "The fields to write as a run ends (default: all but lists)", true},
                        {"-o,--out", "FILE.csv", "A row for each run; an unfinished file is carried on", false, true},
                        {"--restart", "", "Replace the file, whatever it holds"},
                        {"--jobs", "N", "How many runs at once (default: one for each core)"},
                        {"--shard", "I/N", "Only every Nth run, from the Ith; `merge` joins the shards"},
                        {"--record-failed", "N", "Record the first N runs that fail (default: 100)"},
                        InputsOption()},
            RunSweep};
}

namespace {

std::vector<SweepReader> ReadShardHeaders(std::deque<std::ifstream>& streams, const std::vector<std::string>& paths) {
    std::vector<SweepReader> shards;
    shards.reserve(paths.size());
    for (std::size_t index = 0; index < paths.size(); ++index) {
        streams[index].clear();
        if (!streams[index].seekg(0)) throw InputError(Quote(paths[index]) + " must be a file that can be read twice");
        shards.emplace_back(streams[index], paths[index]);
    }
    return shards;
}

Status Merge(Invocation& invocation) {
    const std::vector<std::string> paths = invocation.arguments.All("SHARD");
    if (paths.size() > limits::sweepShards) {
        throw InputError(fmt::format("a sweep can have at most {} shards", limits::sweepShards));
    }
    std::deque<std::ifstream> streams;
    for (const std::string& path : paths) streams.push_back(invocation.OpenFile(path));
    const std::string path = *invocation.ClaimOutput("--out");

    // Checked to the end first, so that a merge that is refused changes nothing.
    std::vector<SweepReader> shards = ReadShardHeaders(streams, paths);
    SweepSummary summary{shards.front().Layout()};
    MergeShards(shards, [&](const SweepRow& row) { summary.Add(row); });

    shards = ReadShardHeaders(streams, paths);
    ReplacementFile file{path};
    file.Write(shards.front().Layout().HeaderLine());
    MergeShards(shards, [&](const SweepRow& row) { file.Write(row.line); });
    file.Commit();
    return ReportSweep(invocation, summary, path);
}

}  // namespace

Command MergeCommand() {
    return {"merge",
            "Join the shards of a sweep, and check that every run is there once",
            "merge shard-*.csv -o runs.csv",
            {{"SHARD", "", "The files that sweep --shard wrote, in any order", true, true},
             {"-o,--out", "FILE.csv", "The file that the sweep would have written in one piece", false, true}},
            Merge,
            false};
}

}  // namespace tactus::detail
