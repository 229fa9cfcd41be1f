#include <tactus/core/error.hpp>
#include <tactus/sockets/tls.hpp>

#ifdef TACTUS_TLS

#include <array>

#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/rand.h>

#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>
#include <tactus/files/user_files.hpp>

#ifdef _WIN32
#include <wincrypt.h>
#endif

namespace tactus::detail {
namespace {

namespace ssl = boost::asio::ssl;

template <class Object>
std::unique_ptr<Object, void (*)(Object*)> Owned(Object* object, void (*release)(Object*)) {
    return {object, release};
}

std::string FingerprintOf(const X509* certificate) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (certificate == nullptr || X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) != 1) return "";
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

class TlsChannel final : public Channel {
public:
    /// A server's channel has no `host`. A client's has the `fingerprint` to demand, if there is one.
    TlsChannel(boost::asio::ip::tcp::socket& socket, ssl::context& context, std::optional<std::string> host,
               std::string fingerprint)
        : stream(socket, context), host(std::move(host)), fingerprint(std::move(fingerprint)) {}

    void Open(Opened done) override {
        if (host && !DemandName()) return done("no certificate can be for that name");
        stream.async_handshake(
            host ? ssl::stream_base::client : ssl::stream_base::server,
            [this, done = std::move(done)](boost::system::error_code error) { done(FindFault(error)); });
    }

    // The protocol marks its own end, so a stream that is cut short is noticed without TLS's closing message.
    void ReadSome(boost::asio::mutable_buffer bytes, Done done) override {
        stream.async_read_some(bytes, [done = std::move(done)](boost::system::error_code error, std::size_t size) {
            done(error == ssl::error::stream_truncated ? boost::asio::error::eof : error, size);
        });
    }

    void WriteAll(boost::asio::const_buffer bytes, Done done) override {
        boost::asio::async_write(stream, bytes, std::move(done));
    }

private:
    /// Makes the handshake fail unless the certificate is for the host.
    bool DemandName() {
        SSL* const session = stream.native_handle();
        if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host->c_str()) == 1) return true;
        // The name is sent too, for a proxy that serves several.
        return SSL_set1_host(session, host->c_str()) == 1 &&
               SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host->data()) == 1;
    }

    std::optional<std::string> FindFault(boost::system::error_code error) {
        SSL* const session = stream.native_handle();
        if (!error) {
            if (fingerprint.empty() ||
                fingerprint == FingerprintOf(Owned(SSL_get_peer_certificate(session), X509_free).get()))
                return std::nullopt;
            return "its certificate does not match the link's key, so it is not the server that printed the link";
        }
        const long result =
            SSL_get_verify_mode(session) == SSL_VERIFY_NONE ? X509_V_OK : SSL_get_verify_result(session);
        if (result == X509_V_ERR_HOSTNAME_MISMATCH || result == X509_V_ERR_IP_ADDRESS_MISMATCH)
            return fmt::format("its certificate is not for {}", Excerpt(host.value_or("")));
        if (result != X509_V_OK) {
            return fmt::format(
                "its certificate is not trusted ({}); give the whole link that it printed, or name its authority with "
                "--tls-ca",
                X509_verify_cert_error_string(result));
        }
        if (!host && error == ssl::error::stream_truncated) return "";
        return fmt::format("the TLS handshake failed: {}; {}", error.message(),
                           host ? "if the server does not encrypt, its link begins with http://"
                                : "was it given the whole link, or has its browser yet to accept the certificate?");
    }

    ssl::stream<boost::asio::ip::tcp::socket&> stream;
    std::optional<std::string> host;
    std::string fingerprint;
};

std::shared_ptr<ssl::context> MakeTlsContext(ssl::context::method method) {
    auto context = std::make_shared<ssl::context>(method);
    context->set_options(ssl::context::no_sslv3 | ssl::context::no_tlsv1 | ssl::context::no_tlsv1_1 |
                         ssl::context::no_compression | SSL_OP_NO_RENEGOTIATION);
    return context;
}

void TrustSystemAuthorities(ssl::context& context) {
    context.set_default_verify_paths();
#ifdef _WIN32
    // OpenSSL's own paths are empty on Windows, which keeps its authorities in a store.
    auto* const store = CertOpenSystemStoreW(0, L"ROOT");
    if (store == nullptr) return;
    for (PCCERT_CONTEXT found = nullptr; (found = CertEnumCertificatesInStore(store, found)) != nullptr;) {
        const unsigned char* bytes = found->pbCertEncoded;
        X509* const certificate = d2i_X509(nullptr, &bytes, static_cast<long>(found->cbCertEncoded));
        if (certificate != nullptr) X509_STORE_add_cert(SSL_CTX_get_cert_store(context.native_handle()), certificate);
        X509_free(certificate);
    }
    CertCloseStore(store, 0);
#endif
}

/// Calls `use` with the text as OpenSSL wants it, whatever an editor has done to its line ends and margins.
void UsePem(const PemFile& file, const char* wanted,
            const std::function<void(boost::asio::const_buffer, boost::system::error_code&)>& use) {
    if (file.text.starts_with("\x30\x82"))
        throw InputError(fmt::format("{} is in DER form, and must be {} in PEM form", Quote(file.path), wanted));
    std::string text;
    for (const TextLine& line : SplitLines(file.text, file.path)) text.append(Trim(line.text)) += '\n';
    boost::system::error_code error = boost::asio::error::eof;
    if (!text.empty()) use(boost::asio::buffer(text), error);
    if (error) throw InputError(fmt::format("{} is not {} in PEM form: {}", Quote(file.path), wanted, error.message()));
}

/// A new key, and a certificate that it has signed, in PEM form.
std::string MakeSelfSigned() {
    const auto expect = [](bool succeeded) {
        if (!succeeded) throw Error("OpenSSL could not make a certificate");
    };
    const auto generator = Owned(EVP_PKEY_CTX_new_id(EVP_PKEY_EC, nullptr), EVP_PKEY_CTX_free);
    EVP_PKEY* made = nullptr;
    expect(EVP_PKEY_keygen_init(generator.get()) == 1 &&
           EVP_PKEY_CTX_set_ec_paramgen_curve_nid(generator.get(), NID_X9_62_prime256v1) == 1 &&
           EVP_PKEY_keygen(generator.get(), &made) == 1);
    const auto key = Owned(made, EVP_PKEY_free);

    const auto owned = Owned(X509_new(), X509_free);
    X509* const certificate = owned.get();
    // Firefox refuses two certificates with one issuer and one serial number.
    std::uint64_t serial = 0;
    expect(certificate != nullptr && RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1);
    X509_NAME* const name = X509_get_subject_name(certificate);
    constexpr int daysValid = 3650;
    const auto text = Owned(BIO_new(BIO_s_mem()), BIO_free_all);
    expect(X509_set_version(certificate, 2) == 1 &&
           ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1 &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                      reinterpret_cast<const unsigned char*>("tactus game server"), -1, -1, 0) == 1 &&
           X509_set_issuer_name(certificate, name) == 1 &&
           X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
           X509_time_adj_ex(X509_getm_notAfter(certificate), daysValid, 0, nullptr) != nullptr &&
           X509_set_pubkey(certificate, key.get()) == 1 && X509_sign(certificate, key.get(), EVP_sha256()) > 0 &&
           PEM_write_bio_PrivateKey(text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1 &&
           PEM_write_bio_X509(text.get(), certificate) == 1);
    char* bytes = nullptr;
    const long size = BIO_ctrl(text.get(), BIO_CTRL_INFO, 0, static_cast<void*>(&bytes));
    return {bytes, static_cast<std::size_t>(size)};
}

std::vector<std::string> DnsNamesOf(const X509* certificate) {
    const auto listed =
        Owned(static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
              GENERAL_NAMES_free);
    std::vector<std::string> names;
    for (int index = 0; index < sk_GENERAL_NAME_num(listed.get()); ++index) {
        const GENERAL_NAME* const name = sk_GENERAL_NAME_value(listed.get(), index);
        if (name->type != GEN_DNS) continue;
        names.push_back(Lower({reinterpret_cast<const char*>(ASN1_STRING_get0_data(name->d.dNSName)),
                               static_cast<std::size_t>(ASN1_STRING_length(name->d.dNSName))}));
    }
    return names;
}

}  // namespace

void ExpectTls() {}

Credentials OwnCredentials(const std::filesystem::path& folder) {
    const std::string path = (folder / "server.pem").string();
    if (std::error_code error = MakePrivateFolders(folder); error) RefuseFile("write", path, error.value());
    if (!exists(NativePath(path))) WriteWhole(path, MakeSelfSigned(), Readers::OwnerOnly);
    const PemFile both{ReadWhole(path), path};
    return {both, both};
}

ServerTls::ServerTls(const Credentials& credentials) {
    const PemFile &chain = credentials.chain, &key = credentials.key;
    const std::shared_ptr<ssl::context> context = MakeTlsContext(ssl::context::tls_server);
    // Left to itself, OpenSSL would ask for the passphrase on the terminal.
    if (key.text.find("ENCRYPTED") != std::string::npos)
        throw InputError(fmt::format("{} has a passphrase; give a key without one", Quote(key.path)));
    // With the key first, one that does not fit the certificate is left to the check below.
    UsePem(key, "a private key",
           [&](auto text, auto& error) { context->use_private_key(text, ssl::context::pem, error); });
    UsePem(chain, "a certificate", [&](auto text, auto& error) { context->use_certificate_chain(text, error); });
    if (SSL_CTX_check_private_key(context->native_handle()) != 1)
        throw InputError(fmt::format("{} is not the key of the certificate {}", Quote(key.path), Quote(chain.path)));
    makeChannel = [context](auto& socket) { return std::make_unique<TlsChannel>(socket, *context, std::nullopt, ""); };
    fingerprint = FingerprintOf(SSL_CTX_get0_certificate(context->native_handle()));
    names = DnsNamesOf(SSL_CTX_get0_certificate(context->native_handle()));
}

ChannelMaker ClientTls(const ServerLink& link, const std::optional<PemFile>& authorities) {
    const std::shared_ptr<ssl::context> context = MakeTlsContext(ssl::context::tls_client);
    context->set_verify_mode(link.key.empty() || authorities ? ssl::verify_peer : ssl::verify_none);
    if (authorities) {
        UsePem(*authorities, "a certificate",
               [&](auto text, auto& error) { context->add_certificate_authority(text, error); });
        // The file may name an intermediate authority, and not the root above it.
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context->native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
    } else if (link.key.empty()) {
        TrustSystemAuthorities(*context);
    }
    return [context, link](auto& socket) {
        return std::make_unique<TlsChannel>(socket, *context, link.address.host, Lower(link.key));
    };
}

}  // namespace tactus::detail

#else

namespace tactus::detail {

void ExpectTls() { throw InputError("this program was built without OpenSSL, and so has no TLS"); }
Credentials OwnCredentials(const std::filesystem::path& /*folder*/) { return ExpectTls(), Credentials{}; }
ServerTls::ServerTls(const Credentials& /*credentials*/) { ExpectTls(); }
ChannelMaker ClientTls(const ServerLink& /*link*/, const std::optional<PemFile>& /*authorities*/) {
    return ExpectTls(), nullptr;
}

}  // namespace tactus::detail

#endif
