#include <boost/config.hpp>
#include <boost/predef/architecture.h>
#include <fmt/format.h>
#include <zstd.h>

#include <tactus/core/digest.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/math/eigen.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {

namespace {

void ExpectStorable(std::size_t size) {
    if (size <= limits::stateBytes) return;
    throw Error(fmt::format("at most {} MiB of state or assets can be stored", limits::stateBytes / limits::mebibyte));
}

std::size_t ExpectCompressed(std::size_t result) {
    if (ZSTD_isError(result) != 0) throw Error(fmt::format("compression failed: {}", ZSTD_getErrorName(result)));
    return result;
}

}  // namespace

std::string Compress(std::string_view bytes) {
    ExpectStorable(bytes.size());
    std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
    compressed.resize(
        ExpectCompressed(ZSTD_compress(compressed.data(), compressed.size(), bytes.data(), bytes.size(), 3)));
    return compressed;
}

void SliceCompressor::Begin(std::size_t size) {
    ExpectStorable(size);
    if (!context) context.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc{};
    ExpectCompressed(ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_only));
    ExpectCompressed(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1));
    ExpectCompressed(ZSTD_CCtx_setPledgedSrcSize(context.get(), size));
    left = size;
}

void SliceCompressor::Add(std::string_view slice, std::string& compressed) {
    left -= slice.size();
    ZSTD_inBuffer in{slice.data(), slice.size(), 0};
    for (bool hasMore = true; hasMore;) {
        const std::size_t before = compressed.size();
        compressed.resize(before + ZSTD_compressBound(slice.size()));
        ZSTD_outBuffer out{compressed.data(), compressed.size(), before};
        hasMore = ExpectCompressed(
                      ZSTD_compressStream2(context.get(), &out, &in, left == 0 ? ZSTD_e_end : ZSTD_e_flush)) != 0;
        compressed.resize(out.pos);
    }
}

std::string Decompress(std::string_view bytes) {
    // The values for "unknown" and "error" are the largest of the type.
    const auto declared = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    // A Zstandard block takes at least 4 bytes, and gives at most 128 KiB.
    if (declared > limits::stateBytes || declared > bytes.size() / 4 * ZSTD_BLOCKSIZE_MAX) {
        throw FormatError(
            fmt::format("a compressed block declares no size, or one past what it can hold or the limit of {} MiB",
                        limits::stateBytes / limits::mebibyte));
    }
    std::string plain(declared, '\0');
    if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != plain.size()) {
        throw FormatError("a compressed block does not expand to the size it declares");
    }
    return plain;
}

namespace {

// From version 5 on, the first of Eigen's four numbers stays 3 and is no part of the version.
#if EIGEN_MAJOR_VERSION >= 5
constexpr const char* eigenVersion = BOOST_STRINGIZE(EIGEN_MAJOR_VERSION.EIGEN_MINOR_VERSION.EIGEN_PATCH_VERSION);
#else
constexpr const char* eigenVersion = BOOST_STRINGIZE(EIGEN_WORLD_VERSION.EIGEN_MAJOR_VERSION.EIGEN_MINOR_VERSION);
#endif

}  // namespace

BuildFacts ThisBuild() {
    return {{"tactus", TACTUS_VERSION},
            {"compiler", BOOST_COMPILER},
            {"library", BOOST_STDLIB},
            {"system", BOOST_PLATFORM},
            {"cpu", BOOST_ARCH_X86_64 ? "x86-64" : (BOOST_ARCH_ARM ? "arm" : "other")},
            {"eigen", eigenVersion},
            {"portable math", TACTUS_PORTABLE_MATH ? "on" : "off"}};
}

namespace {

/// The values are part of the file format. Frames on a grid differ from the one before by at most a nanosecond.
enum class EntryTag : std::uint8_t { Shorter, Same, Longer, Frame, Advance, Event, Failure };

/// Unsigned LEB128.
void PutLength(ByteWriter& writer, std::chrono::nanoseconds length) {
    auto rest = static_cast<std::uint64_t>(length.count());
    for (; rest >= 0x80; rest >>= 7U) writer.Put(static_cast<std::uint8_t>(rest | 0x80U));
    writer.Put(static_cast<std::uint8_t>(rest));
}

std::chrono::nanoseconds GetLength(ByteReader& reader) {
    std::uint64_t length = 0;
    for (unsigned shift = 0; shift < 63; shift += 7) {
        const auto byte = reader.Get<std::uint8_t>();
        length |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return std::chrono::nanoseconds{static_cast<std::int64_t>(length)};
    }
    throw FormatError("a length has too many digits");
}

}  // namespace

void EntryWriter::Add(const Event& event, std::chrono::nanoseconds frameStart) {
    Write(writer, EntryTag::Event);
    PutLength(writer, event.at - frameStart);
    WriteEventBody(writer, event);
}

void EntryWriter::Add(const RecordedFrame& frame) {
    const std::int64_t change = (frame.length - std::exchange(lastLength, frame.length)).count();
    if (frame.failure) {
        Write(writer, EntryTag::Failure);
        PutLength(writer, frame.length);
        Write(writer, frame.isFrame);
        Write(writer, *frame.failure);
        return;
    }
    if (frame.isFrame && change >= -1 && change <= 1) {
        Write(writer, static_cast<EntryTag>(change + 1));
    } else {
        Write(writer, frame.isFrame ? EntryTag::Frame : EntryTag::Advance);
        PutLength(writer, frame.length);
    }
    writer.Put(frame.hash);
}

void EntryWriter::Clear() {
    writer.Clear();
    lastLength = {};
}

Record EntryReader::Next(std::chrono::nanoseconds frameStart) {
    EntryTag tag{};
    Read(reader, tag);
    if (tag > EntryTag::Failure) throw FormatError("an entry is of no known kind");
    const std::chrono::nanoseconds length =
        tag <= EntryTag::Longer ? lastLength + std::chrono::nanoseconds{static_cast<int>(tag) - 1} : GetLength(reader);
    if (length.count() < 0 || length > limits::timelineEnd - frameStart)
        throw FormatError("an entry lies off the timeline");
    if (tag == EntryTag::Event) {
        Event event = ReadEventBody(reader);
        event.at = frameStart + length;
        return event;
    }
    lastLength = length;
    RecordedFrame frame{.length = length, .isFrame = tag != EntryTag::Advance};
    if (tag == EntryTag::Failure) {
        Read(reader, frame.isFrame);
        Read(reader, frame.failure.emplace());
    } else {
        frame.hash = reader.Get<std::uint32_t>();
    }
    if (frame.isFrame && length > limits::frameLength) throw FormatError("a frame is longer than any can be");
    return frame;
}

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
