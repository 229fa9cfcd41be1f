#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/net/replica.hpp>
#include <tactus/net/scene_output.hpp>
#include <tactus/pacing/frame_loop.hpp>

namespace tactus::detail {

/// The events that a guest has sent and the stream has not yet brought back, each at the instant that it will most
/// likely have. They stay in order, as on the server.
class OwnEvents {
public:
    using Time = std::chrono::nanoseconds;

    /// Returns the event with its stamp: `at`, or that of the one before if that is later.
    const Event& Add(Event event, Time at);
    /// The server has given this instant to the oldest event that had none; true if that moves it. Throws FormatError
    /// if there is no such event.
    bool Acknowledge(Time at);
    /// The stream has come this far. An event that it should have brought is late, and is put off to the next instant.
    void Confirm(Time now);

    /// The events after `start`, up to and including `end`.
    [[nodiscard]] std::vector<Event> Between(Time start, Time end) const;
    /// How many events the server did not apply at their stamped instant.
    [[nodiscard]] std::uint64_t Late() const { return late; }

private:
    struct Sent {
        Event event;
        Time stamp;
    };

    /// Postpones to `instant` every unacknowledged event that is earlier.
    void PutOffTo(Time instant);

    std::deque<Sent> sent;
    /// How many events, from the oldest, the server has given an instant.
    std::size_t acknowledged = 0;
    std::uint64_t late = 0;
};

/// A guest's predicted simulation: a copy of the confirmed one that runs on ahead, on the server's frame grid, with the
/// guest's own events and no others. It keeps what each frame assumed, to compare with the stream.
class Forecast final : public FrameSource {
public:
    using Time = std::chrono::nanoseconds;

    enum class Match : std::uint8_t {
        Agrees,
        OtherInput,
        /// The events and frames were the same, and the hash is not.
        OtherResult,
    };

    Forecast(const Game& game, const RecordingHeader& header, Rate fps, const OwnEvents& own);

    /// Starts again from the confirmed simulation. Throws as Save and Restore do.
    void Restore(const SceneManager& confirmed);
    /// Runs the frames that end by `instant`, unless one quits or throws.
    void RunTo(Time instant);
    /// Compares the oldest predicted frame with the confirmed one, which ended at `end`, and then discards it.
    Match Compare(const Replica::Frame& confirmed, Time end);

    [[nodiscard]] bool HasStopped() const { return manager.HasQuit() || manager.HasFailed(); }
    [[nodiscard]] SceneManager& Manager() override { return manager; }
    [[nodiscard]] const SceneManager& Manager() const { return manager; }

private:
    struct Assumed {
        Time end;
        std::vector<Event> events;
        std::optional<std::uint32_t> hash;
    };

    [[nodiscard]] std::optional<Time> NextEnd() const override;
    FrameResult RunNext(Time due) override;

    SceneManager manager;
    FrameGrid grid;
    const OwnEvents& own;
    Snapshot snapshot;
    std::deque<Assumed> frames;
    Time goal{};
    /// Past the manager's instant if the budget of steps has cut a frame.
    Time fedUpTo{};
    int runsSinceHash = 0;
};

/// Matches predicted outputs with confirmed ones by name, value and count, within a window of time. However often a
/// frame is predicted again, each output is reported once, and confirmed or cancelled once.
class OutputLedger {
public:
    using Time = std::chrono::nanoseconds;

    explicit OutputLedger(Time window) : window(window) {}

    /// Outputs before this instant are not reported: a late guest only catches up on those frames.
    void SetJoinedAt(Time instant) { joinedAt = instant; }
    void Predict(const std::string& name, const std::string& value, Time at);
    void Confirm(const std::string& name, const std::string& value, Time at);
    /// The prediction is thrown away. The next one may emit the same again, at other instants.
    void Rewind();
    /// Cancels what was last predicted more than the window before this instant.
    void Expire(Time confirmed);
    void CancelAll();

    /// The oldest output that has not yet been reported.
    std::optional<SceneOutput> TakeNews();

private:
    using Kind = std::pair<std::string, std::string>;
    /// The outputs of one name and value that were predicted and are not settled.
    struct Open {
        std::deque<Time> instants;
        /// How many of the outputs, from the first, the current prediction has emitted.
        std::size_t foreseen = 0;
    };

    /// Considers only the outputs from index `first` on.
    void CancelBefore(const Kind& kind, Open& open, std::size_t first, Time instant);

    [[nodiscard]] bool IsHeard(Time at) const { return joinedAt == Time{} || at > joinedAt; }

    Time window;
    Time joinedAt{};
    std::map<Kind, Open> unsettled;
    std::deque<SceneOutput> news;
};

/// Decides when a guest's Forecast runs on, when it is rolled back, and when the confirmed simulation is shown instead.
class Prediction {
public:
    using Time = std::chrono::nanoseconds;

    /// Every argument passed by reference must outlive the Prediction.
    Prediction(const Replica& replica, Rate fps, const GuestOptions& options, OutputLedger& ledger);

    /// Returns the event as it is to be sent, for a player who acts at that instant of the LeadClock.
    const Event& Stamp(Event event, Time instant);
    /// Throws FormatError for an acknowledgement that is not valid.
    void Acknowledge(Time at);
    /// Call after each frame of the replica that has the server's hash.
    void Confirm();
    /// Predicts up to the LeadClock's `instant`, at most once in each frame. Returns where the next frame ends.
    Time RunTo(Time instant);

    /// Null while the confirmed simulation is the one to show.
    [[nodiscard]] const SceneManager* Shown() const;
    void Report(GuestStats& stats) const;

private:
    [[nodiscard]] const SceneManager& Confirmed() const { return replica.GetReplayer().Manager(); }
    /// False while the confirmed state is not fit to predict from.
    bool IsPossible();
    void RunFrames(Time instant);
    bool RollBack();
    void Abandon(const std::string& why);
    void Hide(const std::string& why);
    void TellObstacle() const;

    const Replica& replica;
    Rate fps;
    const GuestOptions& options;
    OutputLedger& ledger;
    OwnEvents own;
    Forecast forecast;

    /// The frame of the grid that the last RunTo fell in, and its end.
    Time frameStart = Time::max(), frameEnd{};
    /// The stream has differed from the forecast since that was restored.
    bool isStale = true;
    bool isShown = false;
    bool isRestoring = false;
    /// Nothing is predicted before this instant of the confirmed simulation.
    Time restsUntil{};
    std::string obstacle;
    bool hasToldOfBlocker = false;
    std::uint64_t rollbacks = 0, framesRunAgain = 0, longestRollback = 0;
};

}  // namespace tactus::detail
