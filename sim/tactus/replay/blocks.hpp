#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <tactus/replay/records.hpp>

// The outer layer of a recording: a prelude, then blocks with checksums.
namespace tactus::detail {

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
    /// Of the format; 0 until the prelude has come.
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
