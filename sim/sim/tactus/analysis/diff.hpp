#pragma once

#include <istream>

#include <tactus/scene/game.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

/// The first place where two recordings differ.
struct RecordingDiff {
    enum class Kind : std::uint8_t {
        Same,
        /// The recordings differ only in how they were started.
        Settings,
        Input,
        State,
        /// One goes on after the other has ended.
        Length,
        /// One recording is damaged, and they agree up to the damage.
        Damaged,
    };

    Kind kind = Kind::Same;
    std::chrono::nanoseconds now{};
    /// Of the left recording.
    std::uint64_t frame = 0;
    /// Scene, seed, parameters, assets and rates.
    std::vector<FieldDifference> settings;
    /// For Input, each side's next event as a script has it; for Length, how each side goes on.
    std::string left;
    std::string right;
    std::vector<FieldDifference> fields;
    std::chrono::nanoseconds fieldsAt{};
    std::vector<std::string> notes;
};

/// The recordings are compared as they are. The game is run only to reach a state that neither has a keyframe of, if
/// the streams can seek. Throws as RecordingReader's constructor does.
RecordingDiff Diff(const Game& game, std::istream& left, std::istream& right);

}  // namespace tactus::detail
