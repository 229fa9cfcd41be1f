#include <algorithm>

#include <fmt/format.h>

#include <tactus/sockets/server.hpp>

namespace tactus::detail {

void FrameLateness::Add(std::chrono::nanoseconds late, std::chrono::nanoseconds lost) {
    ++frames;
    total += late;
    worst = std::max(worst, late);
    dropped += lost;
}

std::chrono::nanoseconds FrameLateness::Mean() const { return total / std::max<std::int64_t>(frames, 1); }

std::string FrameLateness::ToText() const {
    return fmt::format("{} frames, late by {:.2f} ms on average and {:.2f} ms at worst; {:.3f}s dropped", frames,
                       1000 * ToSeconds(Mean()), 1000 * ToSeconds(worst), ToSeconds(dropped));
}

Server::Server(const boost::asio::any_io_executor& executor, SceneManager& manager, const Address& address,
               const Pacing& pacing, RoomOptions roomOptions)
    : manager(manager),
      speed(pacing.speed),
      options(std::move(roomOptions)),
      runner(executor, manager, pacing),
      listener(executor, ChooseEndpoint(executor, address, !options.token.empty())) {}

void Server::Start(Hooks given) {
    hooks = std::move(given);
    hooks.log("listening on " + Where().ToText());
    if (options.playersToStart > 0) hooks.log(fmt::format("waiting for players: {} needed", options.playersToStart));
    runner.Pause();
    runner.Start([this](const RunResult& result) { EndGame(result); });
    room.emplace(manager, options,
                 RoomHooks{.feed = [this](Event event) { runner.Feed(std::move(event)); },
                           .start = [this] { BeginGame(); },
                           .log = hooks.log});
    runner.OnFrame([this](const FrameResult& frame) {
        room->Publish();
        Measure(frame);
    });
    listener.Serve(*room);
}

void Server::BeginGame() {
    hooks.log("started");
    began = lastLogged = SteadyNow();
    runner.Resume();
}

void Server::EndGame(const RunResult& result) {
    error = result.error;
    try {
        hooks.gameOver();
    } catch (const Error&) {
        error = std::current_exception();
    }
    // The cause may name the server's files, so guests are not told it.
    listener.Finish(error ? "it stopped with an error" : "", hooks.done);
}

// Logs a line a minute, and one a second while time is being dropped.
void Server::Measure(const FrameResult& frame) {
    const std::chrono::nanoseconds now = SteadyNow();
    const auto due = std::chrono::duration_cast<std::chrono::nanoseconds>((manager.Now() + overall.dropped) / speed);
    for (FrameLateness* lateness : {&overall, &recent}) lateness->Add(std::max(now - began - due, 0ns), frame.dropped);
    if (now - lastLogged < (recent.dropped > 0ns ? 1s : 60s)) return;
    hooks.log(fmt::format("{} connected, {} playing; {}", room->Clients(), room->Players(),
                          std::exchange(recent, {}).ToText()));
    lastLogged = now;
}

}  // namespace tactus::detail
