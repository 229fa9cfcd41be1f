#include <fmt/format.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/replay/blocks.hpp>
#include <tactus/replay/records.hpp>

namespace tactus::detail {
namespace {

constexpr std::size_t preludeBytes = 16;
/// Leaves room for state that does not compress.
constexpr std::size_t mostBlockBytes = limits::stateBytes + 2 * limits::mebibyte;

}  // namespace

std::string MakePrelude(std::uint32_t version) {
    const std::string start = std::string{recordingMagic} + ToBytes(version);
    return start + ToBytes(static_cast<std::uint32_t>(Digest(start)));
}

std::string MakeBlock(const Block& block, std::uint64_t index) {
    ByteWriter writer;
    Write(writer, block.kind);
    writer.PutCount(block.payload.size());
    std::string bytes{writer.Bytes()};
    bytes += block.payload;
    return bytes += ToBytes(Digest(bytes, index));
}

bool EndsWithEndBlock(std::string_view bytes) {
    constexpr std::string_view head{"\4\0\0\0\0", blockHeadBytes};
    static_assert(head[0] == static_cast<char>(BlockKind::End));
    return bytes.size() >= endBlockBytes && bytes.substr(bytes.size() - endBlockBytes).starts_with(head);
}

void BlockSplitter::Push(std::string_view bytes) {
    buffer.erase(0, std::exchange(taken, 0));
    buffer += bytes;
}

void BlockSplitter::Resume(std::uint64_t blockOffset, std::uint64_t blockIndex) {
    taken = buffer.size();
    offset = blockOffset;
    index = blockIndex;
}

void BlockSplitter::Take(std::size_t length) {
    taken += length;
    offset += length;
}

bool BlockSplitter::ReadPrelude() {
    const std::string_view prelude = Rest().substr(0, preludeBytes);
    if (!recordingMagic.starts_with(prelude.substr(0, recordingMagic.size()))) {
        throw InputError("this is not a tactus recording");
    }
    if (prelude.size() < preludeBytes) return false;
    const auto found = FromBytes<std::uint32_t>(prelude.substr(recordingMagic.size(), 4));
    if (found == 0 || prelude != MakePrelude(found)) throw FormatError("its format version fails its checksum");
    if (found > recordingVersion) {
        throw InputError(
            fmt::format("this recording has format version {}, and this program reads up to version {}; "
                        "open it with a later release",
                        found, recordingVersion));
    }
    version = found;
    Take(preludeBytes);
    return true;
}

std::optional<Block> BlockSplitter::Next() {
    if ((version == 0 && !ReadPrelude()) || Rest().size() < blockHeadBytes) return std::nullopt;
    ByteReader reader{Rest()};
    Block block;
    Read(reader, block.kind);
    const std::size_t length = reader.Get<std::uint32_t>();
    if (length > mostBlockBytes) throw FormatError(fmt::format("a block claims to have {} bytes", length));
    if (reader.Rest().size() < length + checksumBytes) return std::nullopt;
    block.payload = reader.GetBytes(length);
    if (reader.Get<std::uint64_t>() != Digest(Rest().substr(0, blockHeadBytes + length), index)) {
        throw FormatError("a block fails its checksum");
    }
    ++index;
    Take(blockHeadBytes + length + checksumBytes);
    return block;
}

}  // namespace tactus::detail
