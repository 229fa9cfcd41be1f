#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <tactus/net/protocol.hpp>

namespace tactus::detail {

struct HttpRequest {
    std::string method = "GET";
    std::string target = "/";
    std::string host{};
    std::optional<std::string> origin{};
    /// It asks for a WebSocket.
    bool isUpgrade = false;
    bool takesGzip = false;
    /// The `tag` of the copy that the client has.
    std::string knownTag{};
};

struct HttpAnswer {
    /// One whose body is the reason.
    static HttpAnswer Refusal(int status, const std::string& why);

    /// The status line and the headers.
    [[nodiscard]] std::string Head() const;

    /// 101 lets a WebSocket in.
    int status = 200;
    std::string_view type = "text/plain; charset=utf-8";
    std::shared_ptr<const std::string> body = std::make_shared<const std::string>();
    /// A file's ETag.
    std::string tag{};
    bool isGzipped = false;
};

/// Decides what a server answers to each HTTP request. It has no socket.
class Site {
public:
    /// The list of the files that the page's build has made, one on each line.
    static constexpr const char* manifest = "files.txt";

    /// `isOwnHost` accepts the names and addresses of this machine, in lower case. `url` is the public address, if
    /// there is one. The files of the page in `folder`, if that is not empty, are read now. Throws InputError.
    Site(std::function<bool(const std::string& host)> isOwnHost, std::optional<ServerLink> url,
         const std::string& folder);

    [[nodiscard]] HttpAnswer Answer(const HttpRequest& request) const;

private:
    /// Nothing unless the text is such a header, and names this server.
    [[nodiscard]] std::optional<Address> ReadOwn(const std::string& origin) const;
    [[nodiscard]] bool IsOwnOrigin(const std::string& origin, const std::string& host) const;

    std::function<bool(const std::string&)> isOwnHost;
    std::optional<ServerLink> url;
    /// `NAME.gz` is also the answer for `NAME`, to a client that takes it.
    std::map<std::string, HttpAnswer> files;
};

}  // namespace tactus::detail
