#include <algorithm>

#include <fmt/format.h>

#include <tactus/files/native_path.hpp>
#include <tactus/sweep/pool.hpp>
#include <tactus/sweep/resume.hpp>
#include <tactus/sweep/sweep.hpp>

namespace tactus::detail {

Sweep::Sweep(const SweepRuns& runs, SweepOutput given, std::atomic<bool>& stop)
    : runs(runs), output(std::move(given)), stop(stop), file(output.path), summary(runs.Layout()) {
    const std::uint64_t kept = output.restarts ? 0 : ResumeSweep(output.path, runs, output.shard, summary);
    written = resumed = summary.Rows();
    file.CutTo(kept);
    if (kept == 0) file.Write(runs.Layout().HeaderLine());
    file.Flush();
}

std::filesystem::path Sweep::RecordingFolder() const {
    return NativePath(output.path).replace_extension() += "-failed";
}

void Sweep::Run(std::size_t threads, const Warn& warn) {
    // Only the first run's warnings are given, since the others would repeat them.
    const auto make = [&](std::uint64_t row) {
        std::vector<std::string> warnings;
        std::optional<SweepRow> made = runs.Run(output.shard.RunAt(row), row == resumed ? &warnings : nullptr);
        std::ranges::for_each(warnings, warn);
        return made;
    };
    RunInOrder({resumed, Rows(), threads, make, [&](const auto& ready) { Write(ready, warn); }}, stop);
}

void Sweep::Write(const std::vector<SweepRow>& ready, const Warn& warn) {
    for (const SweepRow& row : ready) {
        if (row.HasFailed() && summary.Failures() < output.mostRecordings) {
            // The recording comes before its row, so that an interruption cannot leave the row without it.
            file.Flush();
            const bool recorded =
                runs.Record(row.run, (RecordingFolder() / fmt::format("run-{}.tactus", row.run)).string(), warn);
            abandoned = abandoned || stop;
            if (recorded && !abandoned) ++recordings;
        }
        if (abandoned) break;
        file.Write(row.line);
        summary.Add(row);
    }
    file.Flush();
    written = summary.Rows();
    failures = summary.Failures();
}

}  // namespace tactus::detail
