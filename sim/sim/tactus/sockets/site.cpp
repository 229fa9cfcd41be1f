#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/files.hpp>
#include <tactus/sockets/site.hpp>

namespace tactus::detail {
namespace {

/// Empty for a kind of file that no page has.
std::string_view MediaTypeOf(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> types{{{".html", "text/html; charset=utf-8"},
                                                                                  {".css", "text/css"},
                                                                                  {".js", "text/javascript"},
                                                                                  {".wasm", "application/wasm"}}};
    const auto* const found = std::ranges::find_if(types, [&](const auto& type) { return name.ends_with(type.first); });
    return found != types.end() ? found->second : "";
}

}  // namespace

HttpAnswer HttpAnswer::Refusal(int status, const std::string& why) {
    return {.status = status, .body = std::make_shared<const std::string>(why)};
}

std::string HttpAnswer::Head() const {
    return fmt::format(
        "HTTP/1.1 {} \r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: close\r\nCache-Control: no-cache\r\n"
        "Vary: Accept-Encoding\r\nReferrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\n{}{}\r\n",
        status, type, body->size(), tag.empty() ? "" : "ETag: " + tag + "\r\n",
        isGzipped ? "Content-Encoding: gzip\r\n" : "");
}

Site::Site(std::function<bool(const std::string&)> isOwnHost, std::optional<ServerLink> url, const std::string& folder)
    : isOwnHost(std::move(isOwnHost)), url(std::move(url)) {
    if (folder.empty()) return;
    const std::string list = (NativePath(folder) / manifest).string();
    const auto refuse = [&](const std::string& why) {
        throw InputError(
            fmt::format("{} is not the folder `site` that the page's build makes: {}", Quote(folder), why));
    };
    if (std::error_code ignored; !is_regular_file(NativePath(list), ignored))
        refuse(fmt::format("it has no {}", manifest));
    const std::string listed = ReadWhole(list);
    for (const TextLine& line : SplitLines(listed, list)) {
        const std::string name{Trim(line.text)};
        if (name.empty()) continue;
        const bool isGzipped = name.ends_with(".gz");
        const std::string_view type = MediaTypeOf(std::string_view{name}.substr(0, name.size() - (isGzipped ? 3 : 0)));
        if (type.empty() || name.find_first_of("/\\:") != std::string::npos)
            refuse(fmt::format("its {} lists {}", manifest, Excerpt(name)));
        const auto body =
            std::make_shared<const std::string>(ReadWhole((NativePath(folder) / NativePath(name)).string()));
        files[name] = {200, type, body, fmt::format("\"{:x}\"", std::hash<std::string>{}(*body)), isGzipped};
    }
    if (!files.contains("index.html")) refuse(fmt::format("its {} lists no index.html", manifest));
}

std::optional<Address> Site::ReadOwn(const std::string& origin) const {
    try {
        const ServerLink link = ParseLink(origin);
        const std::string host = Lower(link.address.host);
        const bool isWhole = Lower(origin) == Lower(link.Origin()) || origin.ends_with(link.address.ToText());
        const bool isOwn = isOwnHost(host) || (url && host == Lower(url->address.host));
        if (isWhole && isOwn && link.path == "/") return link.address;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): what is no address is not this server's.
    }
    return std::nullopt;
}

// A page of another server on this machine is foreign too, so the ports must agree.
bool Site::IsOwnOrigin(const std::string& origin, const std::string& host) const {
    if (url && Lower(origin) == Lower(url->Origin())) return true;
    const std::optional<Address> from = ReadOwn(origin);
    const std::optional<Address> to = ReadOwn(origin.substr(0, origin.find(':')) + "://" + host);
    return from && to && from->port == to->port && isOwnHost(Lower(from->host));
}

HttpAnswer Site::Answer(const HttpRequest& request) const {
    // The port is not compared, since a router or a container may have changed it.
    if (!ReadOwn("http://" + request.host))
        return HttpAnswer::Refusal(
            403, Excerpt(request.host) + " is not an address of this server; its host can make it one with --url");
    if (request.origin && !IsOwnOrigin(*request.origin, request.host))
        return HttpAnswer::Refusal(
            403, "the page at " + Excerpt(*request.origin) + " is not this server's; its host can name it with --url");
    if (request.method != "GET" && request.method != "HEAD")
        return HttpAnswer::Refusal(405, "only GET and HEAD are served");

    std::string_view name = std::string_view{request.target}.substr(0, request.target.find('?'));
    // A proxy may pass its own path on, or take it off.
    const std::string root = url && name.starts_with(url->path) ? url->path : "/";
    const bool isInside = name.starts_with(root);
    name.remove_prefix(isInside ? root.size() : 0);
    if (isInside && name.empty() && request.isUpgrade) return {.status = 101};
    const std::string plain{name.empty() ? "index.html" : name};
    const auto file = files.find(request.takesGzip && files.contains(plain + ".gz") ? plain + ".gz" : plain);
    if (isInside && file != files.end()) {
        HttpAnswer answer = file->second;
        if (request.knownTag == answer.tag) answer.status = 304;
        return answer;
    }
    return HttpAnswer::Refusal(
        404, files.empty() ? "this game's server has no page; give its link to `join`, or ask its host to add --web"
                           : "the page has no such file");
}

}  // namespace tactus::detail
