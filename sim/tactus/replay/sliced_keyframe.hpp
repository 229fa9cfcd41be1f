#pragma once

#include <deque>

#include <tactus/replay/blocks.hpp>
#include <tactus/replay/compression.hpp>
#include <tactus/replay/records.hpp>

// A large keyframe is written a slice in each frame, among the blocks of those frames, so that it holds none of them
// up. Readers see it whole, and in its place.

namespace tactus::detail {

class KeyframeSlicer {
public:
    /// Capture the state into this while no keyframe is under way.
    StateImage image;

    [[nodiscard]] bool IsWorthSlicing() const { return image.bytes.Bytes().size() > 4 * leastSliceBytes; }
    void Begin();
    [[nodiscard]] bool IsUnderWay() const { return underWay; }
    /// The payload of the next block, good until the next call. The last is empty.
    std::string_view NextSlice();

private:
    static constexpr std::size_t leastSliceBytes = 65'536;

    SliceCompressor compressor;
    ByteWriter head;
    /// What is left of the head, and of the image's bytes.
    std::array<std::string_view, 2> rests;
    std::size_t sliceBytes = 0;
    std::string slice;
    bool underWay = false;
};

/// Gives a splitter's blocks as they would be if no keyframe were sliced.
class KeyframeJoiner {
public:
    /// As BlockSplitter::Next; the block is good until the next call.
    std::optional<Block> Next(BlockSplitter& blocks);
    /// Where the last keyframe that was given begins.
    [[nodiscard]] std::uint64_t Offset() const { return offset; }
    [[nodiscard]] std::uint64_t Index() const { return index; }
    /// For a recording that has ended in the middle of a keyframe: its frames are still good. False if it has not.
    bool DropKeyframe() { return std::exchange(isJoining, false); }

private:
    /// True if the keyframe is now whole.
    bool Keep(const Block& block);

    bool isJoining = false;
    Keyframe keyframe;
    /// The Frames blocks that came among its slices.
    std::deque<std::string> held;
    std::size_t keptBytes = 0;
    std::string given;
    std::uint64_t offset = 0;
    std::uint64_t index = 0;
};

}  // namespace tactus::detail
