#pragma once

#include <deque>
#include <optional>
#include <string>

#include <tactus/replay/blocks.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::detail {

/// Records a simulation once for any number of readers. Each gets a whole recording of its own, which begins at the
/// last keyframe that can be restored.
class Broadcast {
public:
    /// One reader's place.
    struct Cursor {
        /// Among the blocks of the broadcast, and of the reader's own recording.
        std::uint64_t block = 0;
        std::uint64_t written = 0;
        std::uint64_t firstFrame = 0;
    };

    Broadcast(SceneManager& manager, std::chrono::nanoseconds keyframeEvery);

    /// Nothing if that keyframe is further back than the limit.
    [[nodiscard]] std::optional<Cursor> Open() const { return opening; }
    /// The reader's next block; empty if it has had all there are.
    std::string Read(Cursor& cursor) const;
    /// The bytes that it has still to read. A large keyframe counts for no more than a part of the limit.
    [[nodiscard]] std::uint64_t Backlog(const Cursor& cursor) const;
    /// No open reader needs the blocks before this one.
    void Forget(std::uint64_t block);

    /// Readers are given the end of the recording only after this, and only if the game ended well.
    void Finish(bool endedWell) {
        recorder.Finish();
        givesEnd = endedWell;
    }

private:
    struct Kept {
        BlockKind kind;
        std::string payload;
        /// Of all blocks before it.
        std::uint64_t weightBefore;
    };

    void Keep(const Block& block);

    BlockSplitter splitter;
    std::string header;
    std::string headerForKeyframe;
    std::deque<Kept> blocks;
    std::uint64_t firstBlock = 0;
    std::uint64_t weight = 0;
    bool givesEnd = false;
    std::optional<Cursor> opening;
    Recorder recorder;
};

}  // namespace tactus::detail
