#pragma once

#include <map>
#include <optional>

#include <tactus/page/reply.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/session/live_session.hpp>

namespace tactus::detail {

/// A scene that is played in the browser page, and recorded.
class PageGame {
public:
    /// Throws what loading the scene does.
    PageGame(const Game& game, const std::string& scene, Settings settings, PageClock clock, Recorder::Sink sink);

    /// An event, as a script writes it after the time: `press ctrl+up`.
    void Take(const std::string& action);
    void SetSuspended(bool away) { session->SetSuspended(away, clock()); }
    /// Ends the game, and its recording.
    void Stop();
    /// Runs the frames that are due. Gives the picture if that has changed, and new saves and warnings.
    PageReply Show();

private:
    void TakeOutput(const std::string& name, const std::string& value);

    PageClock clock;
    /// The time spent in Show, and since when the present call has been running.
    std::chrono::nanoseconds worked{};
    std::optional<std::chrono::nanoseconds> showing;
    SceneManager manager;
    std::optional<Recorder> recorder;
    std::optional<LiveSession> session;
    Canvas canvas = CanvasFor({80, 24});
    /// By name, and quoted, since a browser keeps only text.
    std::map<std::string, std::string> saves;
    std::string warning;
};

}  // namespace tactus::detail
