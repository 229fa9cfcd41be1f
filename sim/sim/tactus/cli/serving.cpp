#include <cstdlib>

#include <tactus/cli/scene_run.hpp>
#include <tactus/cli/serving.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/sockets/tls.hpp>

namespace tactus::detail {

Option TokenOption() {
    return {"--token-file", "FILE",
            "A file that holds the server's token (a server's default: the variable TACTUS_TOKEN)"};
}

std::string ReadTokenFile(Invocation& invocation) {
    const std::optional<std::string> path = invocation.arguments.Text("--token-file");
    return path ? ParseToken(invocation.ReadFile(*path), *path) : "";
}

std::string ReadToken(Invocation& invocation) {
    if (invocation.arguments.Has("--token-file")) return ReadTokenFile(invocation);
    const char* const variable = std::getenv("TACTUS_TOKEN");
    return variable == nullptr || *variable == '\0' ? "" : ParseToken(variable, "TACTUS_TOKEN");
}

namespace {

ChannelMaker ReadServerChannel(Invocation& invocation) {
    const std::optional<std::string> chain = invocation.arguments.Text("--tls-cert");
    const std::optional<std::string> key = invocation.arguments.Text("--tls-key");
    if (!chain && !key) return MakePlainChannel;
    ExpectTls();
    if (!chain || !key) throw InputError("--tls-cert and --tls-key go together; they may name the same file");
    const PemFile chainFile{invocation.ReadFile(*chain), *chain};
    return ServerTls(chainFile, {invocation.ReadFile(*key), *key});
}

}  // namespace

Options ServingOptions() {
    return {TokenOption(),
            {"--players", "N", "Wait for this many players before starting (default: 0)"},
            {"--max-players", "N", "Refuse more players than this (default: 16)"},
            {"--tls-cert", "FILE", "Encrypt, with this certificate and its chain, in PEM form"},
            {"--tls-key", "FILE", "The certificate's private key, in PEM form"}};
}

ServerOptions ReadServerOptions(Invocation& invocation, const Pacing& pacing) {
    const Arguments& arguments = invocation.arguments;
    RoomOptions room{.token = ReadToken(invocation),
                     .keyframeEvery = ReadRecorderOptions(invocation).keyframeEvery,
                     .pacing = pacing};
    const std::optional<std::uint64_t> most = arguments.Count("--max-players", 0, limits::players);
    room.playersToStart = arguments.Count("--players", 0, most.value_or(limits::players)).value_or(0);
    room.mostPlayers = most.value_or(std::max(room.mostPlayers, room.playersToStart));
    return {arguments.Parsed("--listen", ParseAddress).value_or(Address{}), std::move(room),
            ReadServerChannel(invocation)};
}

void ReportServer(Invocation& invocation, Server& server) {
    const RoomCounts counts = server.GetRoom().Counts();
    Value clients = Value::Object();
    clients.Add("joined", counts.joined).Add("refused", counts.refused).Add("dropped", counts.dropped);
    const FrameLateness& late = server.Lateness();
    Value lateness = Value::Object();
    lateness.Add("frames", late.frames).Add("mean_ns", late.Mean().count());
    lateness.Add("worst_ns", late.worst.count()).Add("dropped_ns", late.dropped.count());
    invocation.result.Add("clients", std::move(clients)).Add("lateness", std::move(lateness));
}

}  // namespace tactus::detail
