#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tactus::detail {

inline constexpr std::uint16_t defaultPort = 7460;

struct Address {
    std::string host = "127.0.0.1";
    std::uint16_t port = defaultPort;

    /// True if the host, as it is written, can only be this machine.
    [[nodiscard]] bool IsLoopback() const;
    /// As ParseAddress reads it.
    [[nodiscard]] std::string ToText() const;
};

/// "HOST:PORT", "[::1]:PORT", or either part alone. Throws InputError.
Address ParseAddress(std::string_view text);

}  // namespace tactus::detail
