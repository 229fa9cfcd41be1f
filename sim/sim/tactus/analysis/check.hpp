#pragma once

#include <iosfwd>
#include <optional>

#include <tactus/core/limits.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/game.hpp>

namespace tactus {

struct CheckOptions {
    /// Each start with random input adds its number, from 0, to the seed.
    Settings settings{};
    Rate fps = Hz(60);
    /// The length of each run.
    std::chrono::nanoseconds length = 20s;
    int runs = 3;
    /// In place of random input, for one run. Each event needs its instant, as ParseScript gives it.
    std::optional<std::vector<Event>> inputs{};
    /// Where each finding's recording is written.
    std::string folder = ".";
    /// A call of the game that takes longer than this, in wall time, is reported as a hang.
    std::chrono::nanoseconds patience = detail::limits::checkPatience;
};

struct Finding {
    enum class Kind : std::uint8_t {
        Exception,
        Crash,
        RunsDiffer,
        UndeclaredState,
        RenderChangesState,
        PictureNotRestored,
        CallsLibm,
        // These do not fail a check.
        DependsOnFrameRate,
        PauseOutlivesScene,
        BlocksSnapshots,
        NotANumber,
        /// A report lists these under `notRun`, and not among its findings.
        NotRun,
    };

    [[nodiscard]] bool Fails() const { return kind <= Kind::CallsLibm; }

    Kind kind{};
    std::string scene{};
    /// Of the scene's clock.
    std::uint64_t tick = 0;
    /// What happened, with the field or the task.
    std::string what{};
    std::string advice{};
    /// The path of a recording of the run; empty if the scene did not start.
    std::string recording{};
};

struct CheckReport {
    [[nodiscard]] bool Passed() const;
    /// For a person to read, and safe to show on a terminal.
    [[nodiscard]] std::string ToText() const;

    std::vector<Finding> findings;
    /// Each test that could not be run, or only in part, and why.
    std::vector<std::string> notRun;
    int runs = 0;
    /// The total over all runs.
    std::chrono::nanoseconds simulated{};
    /// The steps of the search that follows the runs.
    std::uint64_t searchedSteps = 0;
};

std::ostream& operator<<(std::ostream& out, const CheckReport& report);

/// What the `check` command does. The game's code runs in child processes, so a crash is a finding; call it before
/// starting threads. It stops after the first run that fails. Throws InputError for settings that the scene refuses.
///
///     const CheckReport report = Check(game, "hop");
///     BOOST_TEST(report.Passed(), report);
CheckReport Check(const Game& game, const std::string& scene, const CheckOptions& options = {});

namespace detail {

struct CheckHooks {
    /// Writes a recording, and gives its path.
    std::function<std::string(const std::string& name, std::string_view bytes)> keep;
    std::function<void(const CheckReport& soFar)> onRun{};
};

CheckReport Check(const Game& game, const std::string& scene, const CheckOptions& options, const CheckHooks& hooks);

/// "runs-differ".
std::string NameOf(Finding::Kind kind);

}  // namespace detail
}  // namespace tactus
