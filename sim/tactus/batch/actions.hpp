#pragma once

#include <span>
#include <vector>

#include <tactus/batch/batch.hpp>

namespace tactus::detail {

/// Turns an agent's actions into events.
class Actions {
public:
    /// Throws InputError.
    Actions(const Game& game, const BatchOptions& options);

    /// The numbers in one action.
    [[nodiscard]] std::size_t Size() const { return atRest.size(); }
    /// What is in force when an episode begins.
    [[nodiscard]] std::span<const double> AtRest() const { return atRest; }

    /// Throws InputError unless these are good actions for so many environments.
    void Expect(std::span<const double> actions, std::size_t environments) const;
    /// Feeds the events that lead from the action in force to the next, and puts that one in force.
    void Feed(SceneManager& manager, double* inForce, const double* next) const;

private:
    void FeedKeys(SceneManager& manager, double from, double to) const;

    std::vector<ControlRange> controls;
    /// Each sorted, and then one more that is empty, for the start.
    std::vector<std::vector<Key>> keySets;
    std::vector<double> atRest;
};

}  // namespace tactus::detail
