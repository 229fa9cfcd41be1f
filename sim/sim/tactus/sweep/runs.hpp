#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <set>

#include <tactus/input/event.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/scene/field_path.hpp>
#include <tactus/sweep/file.hpp>
#include <tactus/sweep/plan.hpp>

namespace tactus::detail {

struct SweepSpec {
    Launch launch;
    RunLength length;
    std::shared_ptr<const EventList> events;
    SweepPlan plan;
    /// The paths that were asked for; none for all but the lists.
    std::vector<std::string> fields;
    /// The last axes of the plan are the rates of these clocks, in the same order.
    std::vector<std::string> variedClocks{};
    /// A run fails if one of its fields ends as NaN or an infinity.
    bool failsOnNan = false;
    /// Where each run writes a trace of the fields; empty for nowhere. An interval of 0 is every frame.
    std::string traceFolder{};
    std::chrono::nanoseconds traceEvery{};
};

/// The runs of a sweep. Any thread may run any of them; each gives up once `stop` is set.
class SweepRuns {
public:
    /// Throws InputError, also for a fault that would fail every run.
    SweepRuns(const Game& game, SweepSpec spec, const std::atomic<bool>& stop);

    [[nodiscard]] const SweepIdentity& Identity() const { return identity; }
    [[nodiscard]] const SweepLayout& Layout() const { return layout; }

    /// Nothing if it was stopped. The simulation's warnings go to `warnings`, unless that is null.
    [[nodiscard]] std::optional<SweepRow> Run(std::uint64_t run, std::vector<std::string>* warnings = nullptr) const;
    /// As Run, but it writes nothing. Throws InputError if the run's trace is not the one that it would write.
    [[nodiscard]] std::optional<SweepRow> RunAgain(std::uint64_t run) const;
    /// Runs it again into a recording. False if it fails in Start, before there is anything to record.
    [[nodiscard]] bool Record(std::uint64_t run, const std::string& path,
                              const std::function<void(const std::string&)>& warn) const;
    /// Empty if no traces are wanted.
    [[nodiscard]] const std::filesystem::path& TraceFolder() const { return traceFolder; }
    [[nodiscard]] std::chrono::nanoseconds TraceInterval() const { return traceEvery; }
    /// Where the run's trace goes; nothing if none is wanted.
    [[nodiscard]] std::optional<std::filesystem::path> TraceOf(std::uint64_t run) const;
    /// "run 7 (seed 3)", for each run in progress.
    [[nodiscard]] std::string DescribeUnfinished() const;

private:
    class Unfinished;

    [[nodiscard]] Settings SettingsOf(std::uint64_t run) const;
    /// What starting the scene refuses as bad input; empty if nothing.
    [[nodiscard]] std::string RefusalOf(const Settings& settings) const;
    [[nodiscard]] std::vector<std::string> ChooseFields(const std::vector<std::string>& chosen);
    /// From just after the scene is loaded. False if it was stopped.
    bool Simulate(SceneManager& manager) const;
    /// Throws InputError for a varied parameter that the scene never reads.
    void ExpectAxesRead() const;
    /// Loads and simulates, and calls `onLoaded` between. Gives why the run failed, or an empty text; nothing if it was
    /// stopped.
    std::optional<std::string> Attempt(SceneManager& manager, const std::function<void()>& onLoaded) const;
    [[nodiscard]] SweepRow MakeRow(const SceneManager& manager, std::uint64_t run, std::string error) const;

    const Game& game;
    const std::atomic<bool>& stop;
    Launch launch;
    RunLength length;
    std::shared_ptr<const EventList> events;
    SweepPlan plan;
    std::vector<std::string> variedClocks;
    bool failsOnNan;
    std::filesystem::path traceFolder;
    std::chrono::nanoseconds traceEvery;
    std::vector<std::string> chosenFields;
    /// Each run reads through copies of these, which share what has been resolved.
    std::vector<FieldPath> resolvedFields;
    std::vector<std::string> fields;
    SweepLayout layout;
    SweepIdentity identity;
    mutable std::mutex unfinishedMutex;
    mutable std::set<std::uint64_t> unfinished;
};

}  // namespace tactus::detail
