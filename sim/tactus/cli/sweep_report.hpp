#pragma once

#include <tactus/cli/invocation.hpp>
#include <tactus/sweep/summary.hpp>

namespace tactus::detail {

/// The result of `sweep` and of `merge`. Failed if any run did.
Status ReportSweep(Invocation& invocation, const SweepSummary& summary, const std::string& path);

}  // namespace tactus::detail
