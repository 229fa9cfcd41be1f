#pragma once

#include <memory>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;

namespace tactus::detail {

/// One Zstandard frame that declares its size. Throws past the limit on stored state.
std::string Compress(std::string_view bytes);
/// Throws FormatError; for a size that is missing or past the limit, before anything is allocated.
std::string Decompress(std::string_view bytes);

/// Makes such a frame a slice at a time, faster and a little larger. It keeps its memory from one frame to the next.
class SliceCompressor {
public:
    /// For so many bytes in all. Throws as Compress does.
    void Begin(std::size_t size);
    /// Appends the frame's next bytes to `compressed`.
    void Add(std::string_view slice, std::string& compressed);

private:
    std::shared_ptr<ZSTD_CCtx_s> context;
    std::size_t left = 0;
};

}  // namespace tactus::detail
