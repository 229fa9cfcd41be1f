#pragma once

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/trial.hpp>

namespace tactus::detail {

/// Runs a scenario's parallel loops backwards and on several threads, and names one whose result then differs.
std::vector<Finding> ExamineLoops(const Game& game, const Scenario& scenario, ChildLink& link);

}  // namespace tactus::detail
