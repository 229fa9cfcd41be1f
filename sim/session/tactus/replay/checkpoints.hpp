#pragma once

#include <map>

#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// Snapshots that a seek leaves along its way, so that going back from there is quick. They lie closer together the
/// nearer they are to where the seek went, and take at most limits::checkpointBytes.
class Checkpoints {
public:
    using Time = std::chrono::nanoseconds;
    struct Checkpoint {
        Snapshot snapshot;
        /// The frame that it follows.
        std::uint64_t frame = 0;
        std::size_t bytes = 0;
    };

    /// Call after each frame on the way to `goal`.
    void Offer(const SceneManager& manager, std::uint64_t frame, Time goal);
    /// The latest that is at or before the instant; null if there is none.
    [[nodiscard]] const Checkpoint* Before(Time instant) const;
    void Clear() { kept.clear(), bytes = 0; }

private:
    void DropOne(Time goal);

    std::map<Time, Checkpoint> kept;
    std::size_t bytes = 0;
    /// When a snapshot was last tried.
    Time triedAt{};
};

}  // namespace tactus::detail
