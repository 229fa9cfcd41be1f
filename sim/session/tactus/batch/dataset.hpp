#pragma once

#include <istream>

#include <tactus/batch/batch.hpp>

namespace tactus {

/// What the players of a recording saw, did and earned, as the agents of a Batch would have. Each list has an entry for
/// each action, and in that a row for each player.
struct Dataset {
    std::size_t players = 1, observationSize = 0, actionSize = 0;
    /// Before and after the action.
    std::vector<double> observations, nextObservations;
    /// The index of the keys is -1 where no action holds just the keys that the player did.
    std::vector<double> actions;
    std::vector<double> rewards;
    /// These have one element for each action. Episodes are numbered from 0.
    std::vector<std::uint8_t> terminated, truncated;
    std::vector<std::uint64_t> episodes;
    /// What is wrong with a recording that is good only up to a point; empty if nothing is.
    std::string damage;
};

/// Replays a recording. An episode begins whenever the options' scene, or else any scene that has their fields, can
/// step and is not done. Throws InputError if no scene ever has them, and Error if the game does not do what was
/// recorded.
Dataset MakeDataset(const Game& game, std::istream& recording, const BatchOptions& options);

}  // namespace tactus
