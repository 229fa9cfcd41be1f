#pragma once

#include <istream>
#include <memory>

#include <tactus/replay/player.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus::detail {

/// The events that release the keys and controls of the first so many players, for whoever takes over from them.
std::vector<Event> EventsToLetGo(const SceneManager& manager, int players = limits::players);
/// Feeds those.
void LetGo(SceneManager& manager, int players = limits::players);

/// Brings a simulation to a moment of a recording, for carrying on from there under today's rules.
///
/// Its new recording holds the old one up to that moment, if that verifies and has the newest edition. Otherwise it
/// begins with a snapshot: of the moment itself or, if the game has changed, of the last keyframe before it.
class Resumption {
public:
    using Time = std::chrono::nanoseconds;
    struct Options {
        /// By default the end. A game that had quit or failed by then is resumed just before that.
        std::optional<Time> at{};
        /// How far `at` may lie past the end, because it was rounded up.
        Time rounding{};
        /// Nothing if it is not to be recorded.
        std::optional<RecorderOptions> recording{};
    };

    /// Throws InputError if the recording is of another game, or does not have the moment.
    Resumption(const Game& game, std::unique_ptr<std::istream> given, Options options);

    /// Runs frames until the moment, or until `goesOn` gives false. True once the simulation is ready. Throws
    /// InputError if the game cannot take any of the recording's states.
    bool Prepare(const std::function<bool()>& goesOn = {});
    /// From 0 to 1.
    [[nodiscard]] double Progress() const;
    [[nodiscard]] const RecordingHeader& Header() const { return header; }

    // The rest is for after Prepare has given true.

    [[nodiscard]] SceneManager& Manager() { return restored ? *restored : player->Manager(); }
    /// Sentences for the user, where the result is not simply what was asked for.
    [[nodiscard]] const std::vector<std::string>& Notes() const { return notes; }
    /// Gives the sink the new recording so far, and from then on the rest.
    Recorder& RecordTo(Recorder::Sink given);

private:
    void ChooseMoment(RecordingReader& reader);
    void Record();
    /// `why` is a clause that says why the replay itself cannot go on.
    void RestoreState(const std::string& why);
    void RestoreKeyframe(const std::string& why);

    const Game& game;
    std::unique_ptr<std::istream> stream;
    Options options;
    RecordingHeader header;
    RecordingIndex index;
    Time moment{};
    std::optional<Player> player;
    std::optional<SceneManager> restored;
    std::vector<std::string> notes;
    /// The new recording, until it has a sink.
    std::string kept;
    Recorder::Sink sink;
    std::optional<Recorder> recorder;
};

}  // namespace tactus::detail
