#include <algorithm>
#include <random>

#include <fmt/format.h>

#include <tactus/pacing/driver.hpp>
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

Server::Server(const boost::asio::any_io_executor& executor, SceneManager& manager, ServerOptions given)
    : manager(manager),
      options(std::move(given.room)),
      driver(executor, [this](Driver::Time now) { return Advance(now); }),
      listener(executor, ChooseEndpoint(executor, given.address, !options.token.empty()),
               std::move(given.makeChannel)) {}

void Server::Start(Hooks given) {
    hooks = std::move(given);
    hooks.log("listening on " + Where().ToText());
    if (options.playersToStart > 0) hooks.log(fmt::format("waiting for players: {} needed", options.playersToStart));
    options.log = hooks.log;
    options.onFrame = [this](const FrameResult& frame) {
        Measure(frame);
        if (hooks.onFrame) hooks.onFrame(frame);
    };
    room.emplace(manager, [device = std::make_shared<std::random_device>()] { return (*device)(); }, options);
    listener.Serve(*room, hooks.log);
    driver.Wake();
}

std::optional<Driver::Time> Server::Advance(Driver::Time now) {
    if (!began && !room->Waiting()) began = lastLogged = now;
    try {
        if (const std::optional<Driver::Time> wait = room->Advance(now)) return wait;
    } catch (...) {
        error = std::current_exception();
    }
    Stop();
    return std::nullopt;
}

void Server::Stop() {
    if (std::exchange(stopped, true)) return;
    driver.Stop();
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
    const auto due =
        std::chrono::duration_cast<std::chrono::nanoseconds>((manager.Now() + overall.dropped) / options.pacing.speed);
    for (FrameLateness* lateness : {&overall, &recent})
        lateness->Add(std::max(now - began.value_or(now) - due, 0ns), frame.dropped);
    if (now - lastLogged < (recent.dropped > 0ns ? 1s : 60s)) return;
    const RoomCounts counts = room->Counts();
    hooks.log(fmt::format("{} connected, {} playing; {}", counts.connected, counts.players,
                          std::exchange(recent, {}).ToText()));
    lastLogged = now;
}

}  // namespace tactus::detail
