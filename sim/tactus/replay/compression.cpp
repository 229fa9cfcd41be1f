#include <fmt/format.h>
#include <zstd.h>

#include <tactus/core/limits.hpp>
#include <tactus/replay/compression.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {

std::string Compress(std::string_view bytes) {
    if (bytes.size() > limits::stateBytes) {
        throw Error(
            fmt::format("at most {} MiB of state or assets can be stored", limits::stateBytes / limits::mebibyte));
    }
    std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size = ZSTD_compress(compressed.data(), compressed.size(), bytes.data(), bytes.size(), 3);
    if (ZSTD_isError(size) != 0) throw Error(fmt::format("compression failed: {}", ZSTD_getErrorName(size)));
    compressed.resize(size);
    return compressed;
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
