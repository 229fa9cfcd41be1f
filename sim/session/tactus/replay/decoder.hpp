#pragma once

#include <deque>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include <tactus/replay/format.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

// A large keyframe is written a slice in each frame, among the blocks of those frames, so that it holds none of them
// up. Readers see it whole, and in its place.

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

/// Where a keyframe stands in its recording.
struct Bookmark {
    std::uint64_t offset = 0;
    std::uint64_t block = 0;
    std::uint64_t frames = 0;
    std::chrono::nanoseconds now{};
};

struct IndexedKeyframe {
    Bookmark place;
    std::string blocker;
};

/// As much of a recording as is good.
struct RecordingIndex {
    /// Before format 3 a keyframe did not say who was here, so a simulation that has restored one is told by this.
    void RebuildRoster(SceneManager& manager) const;

    std::vector<IndexedKeyframe> keyframes;
    std::chrono::nanoseconds end{};
    /// Where the last frame begins, and the last frame in which a key is pressed.
    std::chrono::nanoseconds lastFrame{}, lastPress{};
    bool endsInFailure = false;
    /// Why the recording is not whole; empty if it is.
    std::string damage;
    /// Only of a recording that needs them for RebuildRoster.
    std::vector<Event> joinsAndLeaves;
};

/// Turns the bytes of a recording into records as they arrive, from a file or a socket, and checks that they fit
/// together. It throws DamagedRecording, or InputError for what is not a recording that this release reads.
class RecordingDecoder {
public:
    void Push(std::string_view bytes) { blocks.Push(bytes); }
    /// Nothing until more bytes come. The first record is the header, and the second a keyframe.
    std::optional<Record> Next();
    /// At the end of the bytes, once Next has given nothing, call ReleaseFrames: true means that Next now has frames
    /// which an unfinished keyframe held back. ExpectEnd then throws unless the recording was whole.
    bool ReleaseFrames() { return joiner.DropKeyframe(); }
    void ExpectEnd() const;

    /// The frame count and the instant are as of the last record returned.
    [[nodiscard]] std::uint64_t Frames() const { return frames; }
    [[nodiscard]] std::chrono::nanoseconds Now() const { return now; }
    /// The position of the last record returned, if that was a keyframe.
    [[nodiscard]] Bookmark KeyframePlace() const { return {joiner.Offset(), joiner.Index(), frames, now}; }
    /// The bytes that come next are those from that keyframe on.
    void Resume(const Bookmark& place);
    [[nodiscard]] std::uint64_t Offset() const { return blocks.Offset(); }
    [[nodiscard]] std::uint32_t Version() const { return blocks.Version(); }

private:
    enum class Stage : std::uint8_t { Header, FirstKeyframe, Frames, Failed, Ended };

    std::optional<Record> ReadRecord();
    [[nodiscard]] RecordingHeader ReadHeader(std::string_view payload) const;
    Record ReadEntry();
    Record ReadKeyframe(std::string_view payload);
    [[nodiscard]] DamagedRecording Damage(const std::string& what) const;

    BlockSplitter blocks;
    KeyframeJoiner joiner;
    std::string entryBytes;
    EntryReader entries;
    Stage stage = Stage::Header;
    std::uint64_t frames = 0;
    std::chrono::nanoseconds now{};
    std::chrono::nanoseconds lastEvent{};
};

/// The records of a stream, one at a time.
class RecordingReader {
public:
    /// Reads the header. Throws as Next does.
    explicit RecordingReader(std::istream& stream);

    [[nodiscard]] const RecordingHeader& Header() const { return header; }
    /// Nothing after the last record of a whole recording. Throws as RecordingDecoder does.
    std::optional<Record> Next();
    [[nodiscard]] const RecordingDecoder& Decoder() const { return decoder; }

    /// Survey and Resume need a stream that can seek.
    [[nodiscard]] bool CanSeek() const { return origin != std::istream::pos_type{-1}; }
    /// Reads the whole recording, and keeps its own place.
    RecordingIndex Survey();
    /// The next record is that keyframe.
    void Resume(const Bookmark& place);

private:
    void SeekTo(std::istream::pos_type position);

    std::istream& stream;
    std::istream::pos_type origin;
    RecordingDecoder decoder;
    RecordingHeader header;
};

}  // namespace tactus::detail
