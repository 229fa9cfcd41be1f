#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <tactus/net/protocol.hpp>
#include <tactus/sockets/channel.hpp>

// Channels that are encrypted with TLS 1.2 or later. All of these throw InputError in a build without OpenSSL.
namespace tactus::detail {

struct PemFile {
    std::string text;
    /// For messages.
    std::string path;
};

/// A server's certificate and its private key.
struct Credentials {
    /// It begins with the server's own certificate.
    PemFile chain;
    PemFile key;
};

void ExpectTls();

/// Credentials that no authority has signed. They are made at first use and kept in the folder, for its owner only, so
/// that a browser asks about them only once.
Credentials OwnCredentials(const std::filesystem::path& folder);

struct ServerTls {
    /// Throws InputError for files that cannot be used.
    explicit ServerTls(const Credentials& credentials);

    ChannelMaker makeChannel;
    /// The certificate's SHA-256, in hexadecimal.
    std::string fingerprint;
    /// The DNS names that it is for, in lower case. One may begin with "*.".
    std::vector<std::string> names;
};

/// The channel opens only to a server whose certificate has the link's key as its fingerprint. If the link has no key,
/// or with `authorities`, the certificate must be for the link's host, and come from those or else from one that the
/// system trusts.
ChannelMaker ClientTls(const ServerLink& link, const std::optional<PemFile>& authorities);

}  // namespace tactus::detail
