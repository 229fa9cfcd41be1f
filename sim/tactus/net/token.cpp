#include <array>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/fields.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/net/token.hpp>

namespace tactus::detail {

std::string ParseToken(std::string_view text, const std::string& source) {
    const std::vector<TextLine> lines = SplitLines(text, source);
    const std::string_view token = lines.size() == 1 ? Trim(lines.front().text) : "";
    if (token.size() < limits::leastTokenBytes || token.size() > limits::tokenBytes) {
        throw InputError(fmt::format("{} must hold a token alone: one line of {} to {} bytes", source,
                                     limits::leastTokenBytes, limits::tokenBytes));
    }
    return std::string{token};
}

bool IsSameToken(std::string_view given, std::string_view wanted) {
    std::array<char, limits::tokenBytes> left{};
    std::array<char, limits::tokenBytes> right{};
    given.copy(left.data(), left.size());
    wanted.copy(right.data(), right.size());
    // Volatile, so that the compiler cannot stop at the first difference.
    volatile std::size_t difference = given.size() ^ wanted.size();
    for (std::size_t index = 0; index < left.size(); ++index) {
        difference = difference | static_cast<unsigned char>(left[index] ^ right[index]);
    }
    return difference == 0;
}

}  // namespace tactus::detail
