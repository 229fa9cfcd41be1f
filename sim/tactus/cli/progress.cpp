#include <ostream>

#include <fmt/format.h>

#include <tactus/cli/progress.hpp>
#include <tactus/core/duration.hpp>

namespace tactus::detail {

void Progress::Show(const std::function<std::string()>& describe) {
    if (!console.errIsTerminal || std::chrono::steady_clock::now() < next) return;
    next = std::chrono::steady_clock::now() + interval / 2;
    // The cursor goes back, so that a warning overwrites the line and does not follow it.
    console.err << "\x1b[K" << describe() << '\r' << std::flush;
    shown = true;
}

void Progress::Wipe() {
    if (std::exchange(shown, false)) console.err << "\x1b[K" << std::flush;
}

std::string DescribeProgress(std::chrono::nanoseconds now, std::optional<std::chrono::nanoseconds> total) {
    std::string reached = FormatDuration(std::chrono::floor<std::chrono::seconds>(now));
    if (!total || *total == 0ns) return reached;
    return fmt::format("{} of {} ({:.0f}%)", reached, FormatDuration(*total), 100 * ToSeconds(now) / ToSeconds(*total));
}

}  // namespace tactus::detail
