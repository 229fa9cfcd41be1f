#pragma once

#include <tactus/analysis/check.hpp>
#include <tactus/analysis/scenario.hpp>
#include <tactus/process/child.hpp>

namespace tactus {

BOOST_DESCRIBE_STRUCT(Finding, (), (kind, scene, tick, what, advice))

namespace detail {

/// A finding at the scene and tick that the simulation has reached.
Finding FindingAt(const SceneManager& manager, Finding::Kind kind, std::string what, std::string advice);
/// A line for each of the first few fields in which two simulations differ.
std::string NameDifferences(const SceneManager& one, const SceneManager& other, std::string_view inOne,
                            std::string_view inOther);

/// Runs a scenario that is known to get to its end in several more ways, each in a child process. It stops at the first
/// way that fails, since that fault would show in the later ones under the wrong name.
std::vector<Finding> Examine(const Game& game, const Scenario& scenario, const ChildOptions& options);

/// Replays a recording in a child process. Nothing if it is the same.
std::vector<Finding> ExamineReplay(const Game& game, const Scenario& scenario, const std::string& recording,
                                   const ChildOptions& options);

}  // namespace detail
}  // namespace tactus
