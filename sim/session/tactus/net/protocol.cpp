#include <array>
#include <charconv>

#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/replay/format.hpp>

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

namespace {

std::string PercentEncoded(std::string_view text) {
    std::string encoded;
    for (const char letter : text) {
        const bool isPlain = (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z') ||
                             letter == '-' || letter == '_';
        encoded += isPlain ? std::string{letter} : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return encoded;
}

std::string PercentDecoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const bool isEscape = text[at] == '%' && at + 2 < text.size() &&
                              std::from_chars(&text[at + 1], &text[at + 1] + 2, byte, 16).ptr == &text[at + 1] + 2;
        decoded += isEscape ? static_cast<char>(byte) : text[at];
        if (isEscape) at += 2;
    }
    return decoded;
}

/// Reads what follows a link's `#`. It may have been copied from several rows of a screen, or from a sentence.
void ReadFragment(std::string fragment, ServerLink& link) {
    constexpr std::size_t keyDigits = 64;
    std::erase_if(fragment, [](char letter) { return letter == '\r' || letter == '\n' || letter == ' '; });
    fragment.erase(fragment.find_last_not_of(".,)>\"'") + 1);
    for (std::string_view rest = fragment; !rest.empty();) {
        const std::string_view item = rest.substr(1, rest.find('&', 1) - 1);
        if (item.starts_with("token=")) link.token = PercentDecoded(item.substr(6));
        if (item.starts_with("key=")) {
            link.key = Lower(item.substr(4));
            if (link.key.size() != keyDigits || link.key.find_first_not_of("0123456789abcdef") != std::string::npos)
                throw InputError(fmt::format("the link was cut or changed: its key should have {} digits", keyDigits));
        }
        rest.remove_prefix(item.size() + 1);
    }
}

}  // namespace

std::string ServerLink::Authority() const {
    const std::string whole = address.ToText();
    return address.port == (isEncrypted ? 443 : 80) ? whole.substr(0, whole.rfind(':')) : whole;
}

std::string ServerLink::ToText() const {
    return Origin() + path + (token.empty() ? "#join" : "#token=" + PercentEncoded(token)) +
           (key.empty() ? "" : "&key=" + key);
}

ServerLink ParseLink(std::string_view text) {
    text = Trim(text.substr(0, text.find_last_not_of("\r\n") + 1));
    // A link that was copied from a message may have come with its brackets or quotes.
    text.remove_prefix(std::min(text.find_first_not_of("(<\"'"), text.size()));
    text = text.substr(0, text.find_last_not_of(")>\"'") + 1);
    const std::string_view fragment = text.substr(std::min(text.find('#'), text.size()));
    text.remove_suffix(fragment.size());
    ServerLink link;
    const std::size_t schemeEnd = text.find("://");
    const bool hasScheme = schemeEnd != std::string_view::npos;
    const std::string scheme = hasScheme ? Lower(text.substr(0, schemeEnd)) : "";
    if (hasScheme && scheme != "http" && scheme != "https")
        throw InputError(fmt::format("a link begins with https:// or http://, and {} does not", Excerpt(text)));
    text = text.substr(hasScheme ? schemeEnd + 3 : 0);
    text = text.substr(0, text.find('?'));
    const std::string_view authority = text.substr(0, text.find('/'));
    if (authority.size() < text.size()) link.path = text.substr(authority.size());
    if (!link.path.ends_with('/')) link.path += '/';
    if (std::ranges::any_of(text, [](unsigned char letter) { return letter <= ' ' || letter > '~' || letter == '@'; }))
        throw InputError(fmt::format("{} is not an address; write it like localhost:{}", Excerpt(text), defaultPort));
    link.address = ParseAddress(authority);
    link.isEncrypted =
        hasScheme ? scheme == "https" : !link.address.IsLoopback() || fragment.find("key=") != std::string_view::npos;
    if (hasScheme && (authority.find(':') == std::string_view::npos || authority.ends_with(']')))
        link.address.port = link.isEncrypted ? 443 : 80;
    ReadFragment(std::string{fragment}, link);
    if (link.token.size() > limits::tokenBytes) throw InputError("the link's token is too long");
    if (!link.key.empty() && !link.isEncrypted) throw InputError("a link with a key must begin with https://");
    return link;
}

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

namespace {

constexpr std::string_view protocolMagic = "tactusN\n";
constexpr std::size_t messageHeadBytes = 5;

struct MessageWriter {
    void operator()(const Event& event) const {
        Write(writer, event.at);
        WriteEventBody(writer, event);
    }
    void operator()(const StreamPart& part) const { writer.PutBytes(part.bytes); }
    void operator()(const auto& fields) const { Write(writer, fields); }

    ByteWriter& writer;
};

Event ReadStampedEvent(ByteReader& reader) {
    std::chrono::nanoseconds at{};
    Read(reader, at);
    Event event = ReadEventBody(reader);
    event.at = at;
    return event;
}

NetMessage DecodeMessage(std::size_t kind, std::string_view body) {
    ByteReader reader{body};
    NetMessage message;
    switch (kind) {
        case 0: Read(reader, message.emplace<0>()); break;
        case 1: message.emplace<1>(ReadStampedEvent(reader)); break;
        case 2: Read(reader, message.emplace<2>()); break;
        case 3: Read(reader, message.emplace<3>()); break;
        case 4: Read(reader, message.emplace<4>()); break;
        case 5: message.emplace<5>().bytes = reader.GetBytes(body.size()); break;
        case 6: Read(reader, message.emplace<6>()); break;
        case 7: Read(reader, message.emplace<7>()); break;
        case 8: Read(reader, message.emplace<8>()); break;
        default: Read(reader, message.emplace<9>());
    }
    reader.ExpectEnd();
    return message;
}

}  // namespace

std::string Explain(const Mismatch& mismatch) {
    return fmt::format(
        "the two programs differ: from the same inputs, the client and the server got different results at {}. Give "
        "both the same build, and call Game::SetVersion to have another refused at once. If the builds are the same, "
        "`check` finds the cause",
        FormatDuration(mismatch.at));
}

std::string MakeGreeting(std::uint32_t version) { return std::string{protocolMagic} + ToBytes(version); }

std::string Encode(const NetMessage& message) {
    ByteWriter body;
    std::visit(MessageWriter{body}, message);
    std::string bytes(1, static_cast<char>(message.index()));
    return bytes.append(ToBytes(static_cast<std::uint32_t>(body.Bytes().size()))).append(body.Bytes());
}

void MessageReader::Push(std::string_view bytes) {
    buffer.erase(0, std::exchange(taken, 0));
    buffer += bytes;
}

bool MessageReader::ReadGreeting() {
    if (!protocolMagic.starts_with(Rest().substr(0, protocolMagic.size()))) {
        throw InputError("it does not speak the tactus protocol");
    }
    if (Rest().size() < protocolMagic.size() + sizeof protocolVersion) return false;
    const auto version = FromBytes<std::uint32_t>(Rest().substr(protocolMagic.size(), sizeof protocolVersion));
    if (version != protocolVersion) {
        throw InputError(
            fmt::format("it speaks version {} of the protocol, and this program version {}", version, protocolVersion));
    }
    taken += protocolMagic.size() + sizeof protocolVersion;
    greeted = true;
    return true;
}

std::optional<NetMessage> MessageReader::Next() {
    if ((!greeted && !ReadGreeting()) || Rest().size() < messageHeadBytes) return std::nullopt;
    ByteReader reader{Rest()};
    const std::size_t kind = reader.Get<std::uint8_t>();
    const std::size_t length = reader.Get<std::uint32_t>();
    if (kind >= std::variant_size_v<NetMessage>) throw FormatError("a message is of no known kind");
    if (length > mostBytes - messageHeadBytes) {
        throw FormatError(
            fmt::format("a message of {} bytes is over the limit of {}", length + messageHeadBytes, mostBytes));
    }
    if (reader.Rest().size() < length) return std::nullopt;
    lastBytes = messageHeadBytes + length;
    taken += lastBytes;
    return DecodeMessage(kind, reader.GetBytes(length));
}

bool Allowance::Spend(std::size_t bytes, std::chrono::nanoseconds now) {
    const std::chrono::nanoseconds cost{
        static_cast<std::int64_t>((bytes + overhead) * std::nano::den / bytesPerSecond)};
    const std::chrono::nanoseconds after = std::max(fullAt, now) + cost;
    if (after - now > std::chrono::seconds{2}) return false;
    fullAt = after;
    return true;
}

}  // namespace tactus::detail
