#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/net/address.hpp>

namespace tactus::detail {

std::string Address::ToText() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

bool Address::IsLoopback() const {
    return Lower(host) == "localhost" || host == "::1" ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

Address ParseAddress(std::string_view text) {
    text = Trim(text);
    std::string_view host = text;
    std::optional<std::uint16_t> port = defaultPort;
    if (text.find_first_not_of("0123456789") == std::string_view::npos) {
        host = {};
        port = ParseInteger<std::uint16_t>(text);
    } else if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
        host = text.substr(0, colon);
        port = ParseInteger<std::uint16_t>(text.substr(colon + 1));
    }
    const bool bracketed = host.size() > 2 && host.starts_with('[') && host.ends_with(']');
    if (bracketed) host = host.substr(1, host.size() - 2);
    if (!port || host.find_first_of(bracketed ? "[]/ " : "[]/ :") != std::string_view::npos) {
        throw InputError(
            fmt::format("{0} is not an address; write it like localhost:{1} or [::1]:{1}, with a port up to 65535",
                        Excerpt(text), defaultPort));
    }
    return {host.empty() ? Address{}.host : std::string{host}, *port};
}

}  // namespace tactus::detail
