#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

#include <boost/asio/ip/host_name.hpp>
#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/files/user_files.hpp>
#include <tactus/sockets/entrance.hpp>
#include <tactus/sockets/websocket.hpp>

#ifndef _WIN32
#include <ifaddrs.h>
#include <net/if.h>
#endif

namespace tactus::detail {
namespace {

using boost::asio::ip::tcp;

/// The addresses of the interfaces that are running, but for those that mean something only on their own link.
std::vector<boost::asio::ip::address> OwnAddresses([[maybe_unused]] const boost::asio::any_io_executor& executor) {
    std::vector<boost::asio::ip::address> found;
#ifdef _WIN32
    boost::system::error_code ignored;
    for (const auto& entry : tcp::resolver{executor}.resolve(boost::asio::ip::host_name(), "", ignored))
        found.push_back(entry.endpoint().address());
#else
    ifaddrs* first = nullptr;
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list{getifaddrs(&first) == 0 ? first : nullptr, freeifaddrs};
    for (const ifaddrs* entry = list.get(); entry != nullptr; entry = entry->ifa_next) {
        const int family = entry->ifa_addr != nullptr ? entry->ifa_addr->sa_family : AF_UNSPEC;
        if ((entry->ifa_flags & IFF_RUNNING) == 0 || (family != AF_INET && family != AF_INET6)) continue;
        tcp::endpoint endpoint;
        std::memcpy(endpoint.data(), entry->ifa_addr, family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6));
        found.push_back(endpoint.address());
    }
#endif
    std::erase_if(found, [](const auto& address) { return address.is_v6() && address.to_v6().is_link_local(); });
    return found;
}

/// The hosts that a friend could call, for a server that listens on every interface.
std::vector<std::string> FindHosts(const boost::asio::any_io_executor& executor, const tcp::endpoint& endpoint,
                                   const std::vector<std::string>& certified) {
    for (const std::string& name : certified) {
        if (!name.starts_with('*') && name != "localhost") return {name};
    }
    std::vector<std::string> hosts;
    for (const auto& address : OwnAddresses(executor)) {
        if (!address.is_loopback() && address.is_v4() == endpoint.address().is_v4())
            hosts.push_back(address.to_string());
    }
    return hosts;
}

bool Covers(const std::string& name, const std::string& host) {
    return name == host || (name.starts_with("*.") && host.find('.') != std::string::npos &&
                            name.substr(1) == host.substr(host.find('.')));
}

Credentials KeptCredentials(const std::string& game) {
    ExpectTls();
    const auto folder = UserFolder(game, std::getenv("XDG_STATE_HOME"), std::getenv("HOME"), ".local/state");
    if (!folder)
        throw InputError("neither XDG_STATE_HOME nor HOME says where to keep the server's certificate; give it one");
    return OwnCredentials(*folder);
}

}  // namespace

ServerLink ParsePublicUrl(const std::string& text) {
    if (text.find("://") == std::string::npos || text.find_first_of("#?") != std::string::npos)
        throw InputError("write it like https://example.org/game/, with nothing after the path");
    return ParseLink(text);
}

Entrance::Entrance(const boost::asio::any_io_executor& executor, const std::string& game,
                   const EntranceOptions& options, std::string token)
    : link(options.url.value_or(ServerLink{options.address})), hasUrl(options.url) {
    const Address& address = options.address;
    boost::system::error_code error;
    const auto found = tcp::resolver{executor}.resolve(address.host, std::to_string(address.port),
                                                       tcp::resolver::numeric_service, error);
    if (error) throw InputError(fmt::format("cannot find {}: {}", Excerpt(address.host), error.message()));
    endpoint = *found.begin();

    // A proxy or a tunnel arrives on loopback.
    const bool isLocal = endpoint.address().is_loopback();
    link.token = std::move(token);
    if (std::random_device entropy; link.token.empty() && (!isLocal || hasUrl || options.isPlain))
        link.token = fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());

    if (options.isPlain && options.credentials) throw InputError("give a certificate or --no-tls, not both");
    std::optional<ServerTls> tls;
    if (options.credentials || (!isLocal && !options.isPlain)) {
        if (hasUrl && !link.isEncrypted)
            throw InputError("the server encrypts, so its public address must begin with https://");
        tls.emplace(options.credentials ? *options.credentials : KeptCredentials(game));
        link.isEncrypted = true;
        link.key = tls->fingerprint;
    }
    std::vector<std::string> names = tls ? tls->names : std::vector<std::string>{};
    if (!hasUrl && endpoint.address().is_unspecified()) {
        const std::vector<std::string> hosts = FindHosts(executor, endpoint, names);
        link.address.host = hosts.empty() ? "localhost" : hosts.front();
        if (hosts.empty()) doubt = "this machine is on no network, so the link works only here";
        if (hosts.size() > 1) doubt = "the link has the first of this machine's addresses; any will do: " + Join(hosts);
    }

    const std::string machine = Lower(boost::asio::ip::host_name());
    names.insert(names.end(), {"localhost", machine, machine + ".local", Lower(address.host)});
    const auto isOwnHost = [executor, names](const std::string& host) {
        if (std::ranges::any_of(names, [&](const std::string& name) { return Covers(name, host); })) return true;
        boost::system::error_code isName;
        const auto asked = boost::asio::ip::make_address(host, isName);
        return !isName && (asked.is_loopback() || std::ranges::count(OwnAddresses(executor), asked) > 0);
    };
    makeChannel = ServerWebSocket(tls ? tls->makeChannel : MakePlainChannel,
                                  std::make_shared<Site>(isOwnHost, options.url, options.page));
}

ServerLink Entrance::LinkFor(std::uint16_t port) const {
    ServerLink whole = link;
    if (!hasUrl) whole.address.port = port;
    return whole;
}

}  // namespace tactus::detail
