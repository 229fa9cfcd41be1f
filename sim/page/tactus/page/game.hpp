#pragma once

#include <array>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <tactus/page/reply.hpp>
#include <tactus/replay/resume.hpp>
#include <tactus/session/session.hpp>

namespace tactus::detail {

/// A session that someone plays in the browser page.
class PageGame {
public:
    explicit PageGame(PageClock clock) : clock(std::move(clock)) {}
    virtual ~PageGame() = default;

    /// An event, as a script writes it after the time: `press ctrl+up`.
    void Take(const std::string& action);
    void SetSuspended(bool away) { GetSession().SetSuspended(away, clock()); }
    virtual void Stop() { GetSession().Leave(); }
    /// Runs the frames that are due. Gives the picture if that has changed, and the input that the scenes ask about.
    PageReply Show();

protected:
    virtual Session& GetSession() = 0;
    virtual void AddFacts(Value& facts) = 0;
    /// Does the work that is due, for a slice of time. A failure is kept for Show.
    void Advance();
    /// For a session that has yet to learn the size of the screen.
    void ForgetScreen() { sentSize = {}; }

    PageClock clock;
    /// The time spent in Show, and since when the present call has been running.
    std::chrono::nanoseconds worked{};
    std::optional<std::chrono::nanoseconds> showing;
    std::string warning;
    std::optional<std::string> failure;

private:
    void FitScreen();
    Value DescribeAsked();

    std::optional<Size> screen;
    Size sentSize;
    std::string scene;
    /// The scene draws past the edge of a narrow screen, and so gets the usual 80 columns. Nothing until that is
    /// tested.
    std::optional<bool> isCropped;
    Canvas canvas = CanvasFor({80, 24});
    /// What was asked in the present second of timeline, and in the two before.
    std::array<AskedInput, 3> asked;
    std::int64_t askedSecond = 0;
};

/// A game of the player's own, which is recorded.
class PagePlay final : public PageGame {
public:
    /// Throws what loading the scene does.
    PagePlay(const Game& game, const std::string& scene, Settings settings, PageClock clock, Recorder::Sink sink);
    /// Takes over from a prepared resumption, as that player. It keeps no save.
    PagePlay(std::unique_ptr<Resumption> given, int player, PageClock clock, Recorder::Sink sink);

    void Stop() override;

private:
    Session& GetSession() override { return *session; }
    void AddFacts(Value& facts) override;
    void StartSession(SceneManager& manager, int player);

    std::unique_ptr<Resumption> resumption;
    std::optional<SceneManager> own;
    std::optional<Recorder> ownRecorder;
    Recorder* recorder = nullptr;
    std::optional<LiveSession> session;
    /// By name, and quoted, since a browser keeps only text.
    std::map<std::string, std::string> saves;
};

/// A server's game. The page has the WebSocket.
class PageGuest final : public PageGame {
public:
    /// The sink gets what is to be sent.
    PageGuest(const Game& game, PageClock clock, Recorder::Sink sink)
        : PageGame(std::move(clock)), game(game), sink(std::move(sink)) {}

    /// Says hello on a new connection. `words` are the token, the seat's secret and the name, a line each.
    void Join(const std::string& words);
    /// It also does the work that is due, since a hidden tab shows nothing.
    void Receive(std::string_view bytes);
    void Disconnect(const std::string& why) { session->Disconnect(why); }

private:
    Session& GetSession() override { return *session; }
    void AddFacts(Value& facts) override;

    const Game& game;
    Recorder::Sink sink;
    std::optional<JoinedSession> session;
};

}  // namespace tactus::detail
