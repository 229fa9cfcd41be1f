#pragma once

#include <chrono>
#include <istream>
#include <string>
#include <vector>

#include <tactus/replay/player.hpp>

namespace tactus::detail {

/// What can be told of a recording without running it, as far as it is good.
struct Outline {
    /// The inputs in one short stretch of the timeline. Releases, repeats and moves of the mouse are left out.
    struct Mark {
        /// The end of the frame in which the first arrives, and what that one is.
        std::chrono::nanoseconds at{};
        std::string action;
        std::uint64_t count = 0;
    };

    static constexpr int mostMarks = 4000;

    /// Reads the stream to its end. Throws as RecordingReader's constructor does.
    Outline(std::istream& stream, Player::Span span);

    std::string scene;
    std::uint64_t frames = 0;
    std::chrono::nanoseconds shortestFrame = std::chrono::seconds{1};
    std::vector<Mark> marks;
    /// The end of every frame that has an input worth a mark.
    std::vector<std::chrono::nanoseconds> inputs;
};

}  // namespace tactus::detail
