#include <filesystem>
#include <future>
#include <ostream>
#include <thread>

#include <boost/asio/post.hpp>
#include <fmt/core.h>

#include <tactus/analysis/sweep_pool.hpp>
#include <tactus/cli/commands.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/progress.hpp>
#include <tactus/cli/sweep_report.hpp>
#include <tactus/cli/sweep_resume.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/output_file.hpp>
#include <tactus/process/cores.hpp>

namespace tactus::detail {
namespace {

class Sweep {
public:
    explicit Sweep(Invocation& invocation)
        : invocation(invocation),
          runs(invocation, stop),
          shard(invocation.arguments.Parsed("--shard", ParseShard).value_or(Shard{})),
          threads(invocation.arguments.Count("--jobs", 1, limits::sweepJobs).value_or(UsableCores())),
          mostRecordings(invocation.arguments.Count("--record-failed").value_or(100)),
          path(*invocation.ClaimOutput("--out")),
          folder(std::filesystem::path{path}.replace_extension().string() + "-failed"),
          rows(shard.RowsOf(runs.Identity().runs)),
          summary(runs.Layout()) {}

    Status Run() {
        EventLoop loop{invocation};
        loop.WaitForThreads([this] { return runs.DescribeUnfinished(); });
        file.emplace(path);
        const std::uint64_t kept = invocation.arguments.Has("--restart") ? 0 : ResumeSweep(path, runs, shard, summary);
        const bool resumes = kept > 0;
        written = resumed = summary.Rows();
        if (resumes) {
            invocation.console.err << fmt::format("{} already has {} of its {} runs\n", Printable(path), resumed, rows);
        }
        file->CutTo(kept);
        if (!resumes) file->Write(runs.Layout().HeaderLine());
        file->Flush();
        RunRest(loop);

        invocation.result.Add("resumed", resumed).Add("complete", written == rows).Add("recordings", recordings);
        if (written < rows) {
            invocation.Warn(
                fmt::format("stopped after {} of {} runs; the same command carries on", summary.Rows(), rows));
        }
        const Status status = ReportSweep(invocation, summary, path);
        if (recordings > 0) {
            invocation.Print(
                fmt::format("recorded {} of the failed runs in {}", recordings, Printable(folder.string())));
        }
        return status;
    }

private:
    /// This thread stays free for signals and progress.
    void RunRest(EventLoop& loop) {
        const auto warn = [&](const std::string& warning) {
            post(loop.Executor(), [this, warning] { invocation.Warn(warning); });
        };
        const auto make = [&](std::uint64_t row) {
            if (row != resumed) return runs.Run(shard.RunAt(row));
            std::vector<std::string> warnings;
            std::optional<SweepRow> first = runs.Run(shard.RunAt(row), &warnings);
            std::ranges::for_each(warnings, warn);
            return first;
        };
        const SweepJobs jobs{resumed, rows, threads, make, [&](const auto& ready) { Write(ready, warn); }};
        std::packaged_task<void()> work{[&] { RunInOrder(jobs, stop); }};
        std::future<void> done = work.get_future();
        [[maybe_unused]] const std::future<void> thread = std::async(std::launch::async, [&] {
            work();
            post(loop.Executor(), [&] { loop.Stop(); });
        });
        loop.Run([this] { stop = true; }, [this] { return Describe(); });
        done.get();
    }

    void Write(const std::vector<SweepRow>& ready, const std::function<void(const std::string&)>& warn) {
        for (const SweepRow& row : ready) {
            if (row.HasFailed() && summary.Failures() < mostRecordings) {
                // The recording comes before its row, so that an interruption cannot leave the row without it.
                file->Flush();
                const bool recorded =
                    runs.Record(row.run, (folder / fmt::format("run-{}.tactus", row.run)).string(), warn);
                abandoned = abandoned || stop;
                if (recorded && !abandoned) ++recordings;
            }
            if (abandoned) break;
            file->Write(row.line);
            summary.Add(row);
        }
        file->Flush();
        written = summary.Rows();
        failures = summary.Failures();
    }

    [[nodiscard]] std::string Describe() const {
        const std::uint64_t done = written;
        std::string text = fmt::format("{} of {} runs ({}%), {} failed", done, rows,
                                       100 * done / std::max<std::uint64_t>(rows, 1), failures.load());
        if (done == resumed) return text;
        const double each = ToSeconds(std::chrono::steady_clock::now() - began) / static_cast<double>(done - resumed);
        return text + fmt::format(", about {:.0f}s left", each * static_cast<double>(rows - done));
    }

    Invocation& invocation;
    std::atomic<bool> stop = false;
    const SweepRuns runs;
    const Shard shard;
    const std::size_t threads;
    const std::uint64_t mostRecordings;
    const std::string path;
    const std::filesystem::path folder;
    const std::uint64_t rows;
    const std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();

    SweepSummary summary;
    std::optional<OutputFile> file;
    std::uint64_t resumed = 0;
    std::uint64_t recordings = 0;
    /// A row was left out, so none after it may be written.
    bool abandoned = false;
    std::atomic<std::uint64_t> written = 0, failures = 0;
};

}  // namespace

Command SweepCommand() {
    return {"sweep", "Run a scene for many seeds and parameter values, on all cores",
            "sweep SCENE --for 10s --seeds 1..1000 -o runs.csv",
            LaunchOptions(true) + RunLength::CommandOptions() +
                Options{{"--seeds", "A..B", "The seeds: 1..10000, or 1,5,10..20 (default: that of --seed)"},
                        {"--vary", "KEY=A,B", "Run each value of a parameter: kp=1,2 or kp=0..1:0.25", true},
                        {"--fields", "A,B", "The fields to write as a run ends (default: all but lists)", true},
                        {"-o,--out", "FILE.csv", "A row for each run; an unfinished file is carried on", false, true},
                        {"--restart", "", "Replace the file, whatever it holds"},
                        {"--jobs", "N", "How many runs at once (default: one for each core)"},
                        {"--shard", "I/N", "Only every Nth run, from the Ith; `merge` joins the shards"},
                        {"--record-failed", "N", "Record the first N runs that fail (default: 100)"},
                        InputsOption()},
            [](Invocation& invocation) { return Sweep{invocation}.Run(); }};
}

}  // namespace tactus::detail
