#pragma once

#include <deque>
#include <optional>
#include <string>

#include <tactus/core/limits.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::detail {

/// Records a simulation once for any number of readers. Each gets a whole recording of its own, which begins at the
/// last keyframe that can be restored.
class Broadcast {
public:
    /// One reader's place.
    struct Cursor {
        /// The reader's block number in the broadcast, and in its own recording.
        std::uint64_t block = 0;
        std::uint64_t written = 0;
        std::uint64_t firstFrame = 0;
        /// In the middle of a block: how much of its payload the reader has had, and the checksum that is to end it.
        std::size_t offset = 0;
        std::string checksum{};
    };

    /// No link takes much at once, so one keyframe or frame counts for at most this much of a reader's backlog.
    static constexpr std::size_t heaviestBurst = limits::clientBacklogBytes / 16;

    Broadcast(SceneManager& manager, std::chrono::nanoseconds keyframeEvery);

    /// A cursor for a new reader; nothing if the last restorable keyframe is further back than the limit.
    [[nodiscard]] std::optional<Cursor> Open() const { return opening; }
    /// Why the latest keyframe cannot be restored; empty if it can.
    [[nodiscard]] const std::string& Blocker() const { return blocker; }
    /// The reader's next block, or the next piece of a large one; empty if it has had all there are.
    std::string Read(Cursor& cursor) const;
    /// How many bytes the reader has still to read.
    [[nodiscard]] std::uint64_t Backlog(const Cursor& cursor) const;
    /// The bytes of all blocks so far, counted as in a backlog.
    [[nodiscard]] std::uint64_t Weight() const { return weight; }
    /// Discards the blocks before `block`, which no open reader may still need.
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
        /// The total weight of all earlier blocks.
        std::uint64_t weightBefore;
    };

    void Keep(RecordingHeader fields);
    void Keep(const Keyframe& keyframe);
    void Keep(const Block& block);
    [[nodiscard]] std::optional<Block> NextBlock(const Cursor& cursor) const;

    std::string header;
    std::string headerForKeyframe;
    std::string blocker;
    std::deque<Kept> blocks;
    std::uint64_t firstBlock = 0;
    std::uint64_t weight = 0;
    bool givesEnd = false;
    std::optional<Cursor> opening;
    Recorder recorder;
};

}  // namespace tactus::detail
