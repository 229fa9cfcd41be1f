#pragma once

#include <map>
#include <string>
#include <vector>

#include <boost/asio/steady_timer.hpp>

#include <tactus/analysis/scenario.hpp>
#include <tactus/cli/event_loop.hpp>
#include <tactus/cli/successor.hpp>

// --reload: carries a game on in a new build of its program, or with new assets.
namespace tactus::detail {

/// How someone was watching a replay.
struct ViewerState {
    double speed = 1;
    int viewer = 1, panel = 0, firstField = 0;
    std::optional<std::chrono::nanoseconds> pausedAt{};
};
BOOST_DESCRIBE_STRUCT(ViewerState, (), (speed, viewer, panel, firstField, pausedAt))

/// What one build hands to the next.
struct Handoff {
    /// The command to carry on with.
    std::vector<std::string> words;
    std::string program;
    /// The state to start from and, for a replay, the stretch that follows it.
    Scenario scenario{};
    /// The digest of each of the old build's own assets.
    std::map<std::string, std::uint64_t> ownAssets{};
    /// What the files of --asset hold now.
    Assets files{};
    /// The recordings of the stretches so far.
    std::vector<std::string> recordings{};
    ViewerState view{};
};
BOOST_DESCRIBE_STRUCT(Handoff, (), (words, program, scenario, ownAssets, files, recordings, view))

Option ReloadOption();
/// What this program will hand on; nothing without --reload. Throws InputError if it cannot reload.
std::optional<Handoff> ReadReload(const Invocation& invocation);

/// Gives the invocation what an earlier build has handed on, if one has. If that is only to try this build, ends the
/// program with the result.
void ReceiveHandoff(Invocation& invocation);

/// One line for the screen, which begins with "reloaded" if that is so.
std::string DescribeStart(const Invocation& invocation, std::vector<std::string> notes);

/// Watches the program's file and those of --asset. Once one has changed, and the new build has proved that it can
/// carry on, it ends the session and gives the invocation its successor.
class Reloader {
public:
    /// `complete` gives the handoff its scenario. While it throws Error, the reload waits.
    Reloader(Invocation& invocation, EventLoop& loop, Display& display, Session& session, Handoff handoff,
             std::function<void(Handoff& handoff)> complete);
    Reloader(const Reloader&) = delete;
    Reloader& operator=(const Reloader&) = delete;

private:
    using Stamps = std::vector<std::optional<FileStamp>>;

    void Poll();
    /// False if it is to be tried again, even though no file changes.
    bool Attempt();
    void Tell(const std::string& sentence);

    Invocation& invocation;
    Display& display;
    Session& session;
    Handoff handoff;
    std::function<void(Handoff&)> complete;
    std::vector<std::pair<std::string, std::string>> assetPaths;
    std::optional<FileStamp> running = StampOf(runningProgram);
    Stamps seen, tried;
    bool isWaiting = false;
    std::chrono::nanoseconds seenSince{};
    /// Its handler holds it weakly, since a cancelled wait may already have been due.
    std::shared_ptr<boost::asio::steady_timer> timer;
};

}  // namespace tactus::detail
