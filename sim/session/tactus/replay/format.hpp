#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <tactus/core/edition.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/settings.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

// What a recording holds, in the order it happened. docs/formats.md gives the bytes.

inline constexpr std::uint32_t recordingVersion = 3;

/// A recording that is cut short or damaged, and good up to there. `Main` exits with status 3.
class DamagedRecording : public Error {
public:
    using Error::Error;
};

struct RecordingHeader {
    std::string game;
    std::string gameVersion;
    std::string scene;
    Params sceneParams;
    Settings settings;
    /// The recorder started in mid-run, so the first keyframe is restored in place of loading the scene.
    bool startsFromKeyframe = false;
    /// Facts about the program that made it.
    std::map<std::string, std::string> build;
    /// Format 1 ends before this field, and is of the first edition.
    Edition edition = newestEdition;
};
BOOST_DESCRIBE_STRUCT(RecordingHeader, (),
                      (game, gameVersion, scene, sceneParams, settings, startsFromKeyframe, build, edition))

struct RecordedFrame {
    std::chrono::nanoseconds length{};
    /// False for an Advance.
    bool isFrame = true;
    /// The low half of the hash after it.
    std::uint32_t hash = 0;
    /// What the frame threw, `length` into it. It then has no hash.
    std::optional<std::string> failure{};
};

struct Keyframe {
    /// How many frames came before it.
    std::uint64_t frame = 0;
    std::chrono::nanoseconds now{};
    /// Why the keyframe cannot be restored, only compared; empty if it can be restored.
    std::string blocker;
    std::string compressed;

    /// Throws DamagedRecording.
    [[nodiscard]] StateImage Unpack() const;
};
BOOST_DESCRIBE_STRUCT(Keyframe, (), (frame, now, blocker, compressed))

struct RecordingEnd {};

/// A header, a keyframe, then each frame after the events that arrived in it, with keyframes between; then the end.
using Record = std::variant<RecordingHeader, Event, RecordedFrame, Keyframe, RecordingEnd>;

}  // namespace tactus::detail

struct ZSTD_CCtx_s;

namespace tactus::detail {

/// One Zstandard frame that declares its size. Throws past the limit on stored state.
std::string Compress(std::string_view bytes);
/// Throws FormatError; for a size that is missing or past the limit, before anything is allocated.
std::string Decompress(std::string_view bytes);

/// Makes a Zstandard frame a slice at a time: faster than Compress, and a little larger. It reuses its buffers.
class SliceCompressor {
public:
    /// `size` is the total of the slices to come. Throws as Compress does.
    void Begin(std::size_t size);
    /// Appends the frame's next bytes to `compressed`.
    void Add(std::string_view slice, std::string& compressed);

private:
    std::shared_ptr<ZSTD_CCtx_s> context;
    std::size_t left = 0;
};

using BuildFacts = std::map<std::string, std::string>;

/// Added to the header's build facts when RecorderOptions::isLive is set.
inline const BuildFacts::value_type liveFact{"input", "live"};

/// How this program was built, for a recording's header.
BuildFacts ThisBuild();

// The compact entries of a Frames block. Each block stands alone, given the instant at which it starts.

class EntryWriter {
public:
    void Add(const Event& event, std::chrono::nanoseconds frameStart);
    void Add(const RecordedFrame& frame);

    [[nodiscard]] std::string_view Bytes() const { return writer.Bytes(); }
    void Clear();

private:
    ByteWriter writer;
    std::chrono::nanoseconds lastLength{};
};

class EntryReader {
public:
    explicit EntryReader(std::string_view payload = {}) : reader(payload) {}

    [[nodiscard]] bool AtEnd() const { return reader.Rest().empty(); }
    /// An Event or a RecordedFrame. Throws Error.
    Record Next(std::chrono::nanoseconds frameStart);

private:
    ByteReader reader;
    std::chrono::nanoseconds lastLength{};
};

// The outer layer of a recording: a prelude, then blocks with checksums.

/// The values are part of the file format.
enum class BlockKind : std::uint8_t {
    Header = 1,
    Frames = 2,
    Keyframe = 3,
    End = 4,
    KeyframeHead = 5,
    KeyframeSlice = 6
};

struct Block {
    BlockKind kind{};
    std::string_view payload;
};

/// A block as a recorder makes it, before a header or a keyframe has become bytes.
using TypedBlock = std::variant<RecordingHeader, Keyframe, Block>;

inline constexpr std::string_view recordingMagic = "\x89tactus\n";
inline constexpr std::size_t blockHeadBytes = 5;
inline constexpr std::size_t checksumBytes = 8;
inline constexpr std::size_t endBlockBytes = blockHeadBytes + checksumBytes;

/// True if the last bytes have the form of the block that ends a recording. Its checksum is not checked.
bool EndsWithEndBlock(std::string_view bytes);

std::string MakePrelude(std::uint32_t version);
/// `index` counts blocks from 0. It is in the checksum, so a block that is lost, repeated or moved is noticed.
std::string MakeBlock(const Block& block, std::uint64_t index);

/// Cuts bytes into blocks as they arrive. It holds no more than the block that is not yet whole.
class BlockSplitter {
public:
    void Push(std::string_view bytes);
    /// The next whole block, good until the next Push. Throws FormatError for damage, and InputError for what is not a
    /// recording of a format that this release reads.
    std::optional<Block> Next();

    /// How many bytes have been given out as whole blocks.
    [[nodiscard]] std::uint64_t Offset() const { return offset; }
    [[nodiscard]] bool HasSpareBytes() const { return taken < buffer.size(); }
    /// How many blocks have been given out.
    [[nodiscard]] std::uint64_t Count() const { return index; }
    /// The bytes that come next are those of that block, at that offset.
    void Resume(std::uint64_t blockOffset, std::uint64_t blockIndex);
    /// The format's version; 0 until the prelude has come.
    [[nodiscard]] std::uint32_t Version() const { return version; }

private:
    bool ReadPrelude();
    void Take(std::size_t length);
    [[nodiscard]] std::string_view Rest() const { return std::string_view{buffer}.substr(taken); }

    std::string buffer;
    std::size_t taken = 0;
    std::uint64_t offset = 0;
    std::uint64_t index = 0;
    std::uint32_t version = 0;
};

}  // namespace tactus::detail
