#pragma once

#include <chrono>
#include <utility>

#include <tactus/core/edition.hpp>
#include <tactus/replay/records.hpp>
#include <tactus/scene/scene_manager.hpp>

// What each record of a recording does to a simulation, whoever has read it.

namespace tactus::detail {

/// A simulation with the settings and the edition of a recording, and no scene yet.
inline SceneManager ManagerFor(const Game& game, const RecordingHeader& header) {
    const EditionScope scope{header.edition};
    return SceneManager{game, header.settings};
}

inline void ApplyEvent(SceneManager& manager, Event event) {
    const std::chrono::nanoseconds at = event.at;
    manager.FeedAt(at, std::move(event));
}

/// A recorded frame has the length that it came to, so no budget cuts it again.
inline FrameResult ApplyFrame(SceneManager& manager, std::chrono::nanoseconds length, bool isFrame) {
    return isFrame ? manager.RunFrame(length, {.steps = 0}) : manager.Advance(length);
}

}  // namespace tactus::detail
