#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace tactus::detail {

/// 64-bit XXH3. It is part of the file format.
std::uint64_t Digest(std::string_view bytes, std::uint64_t seed = 0);

/// The Digest of bytes that come in pieces.
class DigestStream {
public:
    void Clear() { size = 0; }
    void Add(std::string_view bytes);
    [[nodiscard]] std::size_t Size() const { return size; }
    /// Of all that was added, and then `last`.
    std::uint64_t Finish(std::string_view last);

private:
    /// Made on first use.
    std::shared_ptr<void> state;
    std::size_t size = 0;
};

}  // namespace tactus::detail
