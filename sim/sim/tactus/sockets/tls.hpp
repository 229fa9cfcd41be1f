#pragma once

#include <optional>
#include <string>

#include <tactus/sockets/connection.hpp>

// Channels that are encrypted with TLS 1.2 or later. All of these throw InputError in a build without OpenSSL.
namespace tactus::detail {

struct PemFile {
    std::string text;
    /// For messages.
    std::string path;
};

void ExpectTls();

/// The chain begins with the server's own certificate. Throws InputError for files that cannot be used.
ChannelMaker ServerTls(const PemFile& chain, const PemFile& key);
/// The channel opens only to a server whose certificate is for `host`, and comes from these authorities or, without
/// them, from one that the system trusts.
ChannelMaker ClientTls(const std::string& host, const std::optional<PemFile>& authorities);

}  // namespace tactus::detail
