#include <fmt/format.h>
#include <zstd.h>

#include <tactus/core/limits.hpp>
#include <tactus/replay/compression.hpp>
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

}  // namespace tactus::detail
