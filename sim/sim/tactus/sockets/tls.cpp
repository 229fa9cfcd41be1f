#include <tactus/core/error.hpp>
#include <tactus/sockets/tls.hpp>

#ifdef TACTUS_TLS

#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include <tactus/core/table.hpp>
#include <tactus/core/text.hpp>

#ifdef _WIN32
#include <wincrypt.h>
#endif

namespace tactus::detail {
namespace {

namespace ssl = boost::asio::ssl;

class TlsChannel final : public Channel {
public:
    /// A server's channel has no `host`.
    TlsChannel(boost::asio::ip::tcp::socket& socket, ssl::context& context, std::optional<std::string> host)
        : stream(socket, context), host(std::move(host)) {}

    void Open(std::function<void(const std::string&)> done) override {
        if (host && !DemandName()) return done("no certificate can be for that name");
        stream.async_handshake(
            host ? ssl::stream_base::client : ssl::stream_base::server,
            [this, done = std::move(done)](boost::system::error_code error) { done(error ? Describe(error) : ""); });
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

    std::string Describe(boost::system::error_code error) {
        const long result = SSL_get_verify_result(stream.native_handle());
        if (result == X509_V_ERR_HOSTNAME_MISMATCH || result == X509_V_ERR_IP_ADDRESS_MISMATCH)
            return fmt::format("its certificate is not for {}", Excerpt(host.value_or("")));
        if (result != X509_V_OK) {
            return fmt::format("its certificate is not trusted ({}); --tls-ca names a private authority",
                               X509_verify_cert_error_string(result));
        }
        return fmt::format(
            "the TLS handshake failed: {}; {}", error.message(),
            host ? "was the server given --tls-cert?" : "was the client given --tls, and the right --tls-ca?");
    }

    ssl::stream<boost::asio::ip::tcp::socket&> stream;
    std::optional<std::string> host;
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

}  // namespace

void ExpectTls() {}

ChannelMaker ServerTls(const PemFile& chain, const PemFile& key) {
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
    return [context](auto& socket) { return std::make_unique<TlsChannel>(socket, *context, std::nullopt); };
}

ChannelMaker ClientTls(const std::string& host, const std::optional<PemFile>& authorities) {
    const std::shared_ptr<ssl::context> context = MakeTlsContext(ssl::context::tls_client);
    context->set_verify_mode(ssl::verify_peer);
    if (authorities) {
        UsePem(*authorities, "a certificate",
               [&](auto text, auto& error) { context->add_certificate_authority(text, error); });
        // The file may name an intermediate authority, and not the root above it.
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context->native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
    } else {
        TrustSystemAuthorities(*context);
    }
    return [context, host](auto& socket) { return std::make_unique<TlsChannel>(socket, *context, host); };
}

}  // namespace tactus::detail

#else

namespace tactus::detail {

void ExpectTls() { throw InputError("this program was built without OpenSSL, and so has no TLS"); }
ChannelMaker ServerTls(const PemFile& /*chain*/, const PemFile& /*key*/) { return ExpectTls(), nullptr; }
ChannelMaker ClientTls(const std::string& /*host*/, const std::optional<PemFile>& /*authorities*/) {
    return ExpectTls(), nullptr;
}

}  // namespace tactus::detail

#endif
