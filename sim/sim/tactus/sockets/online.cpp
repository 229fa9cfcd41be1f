#include <boost/asio/io_context.hpp>

#include <tactus/files/files.hpp>
#include <tactus/pacing/presenter.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/session/session.hpp>
#include <tactus/sockets/connection.hpp>
#include <tactus/sockets/online.hpp>
#include <tactus/sockets/server.hpp>
#include <tactus/sockets/tls.hpp>

namespace tactus {
namespace {

detail::PemFile ReadPem(const std::string& path) { return {detail::ReadWhole(path), path}; }

}  // namespace

void ServeGame(SceneManager& manager, ServeOptions options) {
    const auto log = options.room.log ? options.room.log : [](const std::string& /*line*/) {};
    const auto onFrame = options.room.onFrame;
    detail::ServerOptions given{{.address = detail::ParseAddress(options.address), .page = options.web},
                                std::move(options.room)};
    if (!options.certificate.empty())
        given.entrance.credentials = {ReadPem(options.certificate),
                                      ReadPem(options.key.empty() ? options.certificate : options.key)};
    if (!options.url.empty()) given.entrance.url = detail::ParsePublicUrl(options.url);
    boost::asio::io_context context{1};
    detail::Server server{context.get_executor(), manager, std::move(given)};
    server.Start({.log = log, .onFrame = onFrame, .gameOver = [] {}, .done = [&] { context.stop(); }});
    if (options.onListening) options.onListening(server.GetLink().ToText());
    context.run();
    if (server.GetError()) std::rethrow_exception(server.GetError());
}

Verdict JoinGame(const Game& game, const std::string& link, JoinOptions options) {
    detail::ServerLink server = detail::ParseLink(link);
    server.isEncrypted = server.isEncrypted || !options.authorities.empty();
    if (!server.token.empty()) options.guest.token = server.token;
    const auto authorities = options.authorities.empty() ? std::nullopt : std::optional{ReadPem(options.authorities)};
    const auto log = options.guest.log ? options.guest.log : [](const std::string& /*line*/) {};
    const auto script = std::make_shared<detail::EventList>(detail::ReadScript(options.script, "script", log));

    boost::asio::io_context context{1};
    detail::Connector connector{context.get_executor(), server, authorities};
    const auto readOn = [&] { connector.GetConnection()->Read(); };
    detail::JoinedSession session{game,
                                  connector.GetConnection(),
                                  detail::SteadyNow(),
                                  {.guest = std::move(options.guest), .script = script, .readOn = readOn}};
    detail::Presenter presenter{context.get_executor(), session, options.frontEnd, [&] { context.stop(); }};
    connector.Call(session, [&] { presenter.Wake(); });
    context.run();
    return session.GetGuest().GetVerdict();
}

}  // namespace tactus
