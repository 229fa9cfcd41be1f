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

    /// Those after `start`, up to and at `end`.
    [[nodiscard]] std::vector<Event> Between(Time start, Time end) const;
    /// How many the server has not applied at their stamp.
    [[nodiscard]] std::uint64_t Late() const { return late; }

private:
    struct Sent {
        Event event;
        Time stamp;
    };

    /// Moves the unacknowledged ones that are before the instant to it.
    void PutOffTo(Time instant);

    std::deque<Sent> sent;
    /// So many, from the first, have their instant.
    std::size_t acknowledged = 0;
    std::uint64_t late = 0;
};

/// A guest's predicted simulation: a copy of the confirmed one that runs on ahead, on the server's frame grid, with the
/// guest's own events and no others. It keeps what each frame assumed, to hold against the stream.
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

    /// Starts again from that simulation. Throws as Save and Restore do.
    void Restore(const SceneManager& confirmed);
    /// Runs the frames that end by then, unless one quits or throws.
    void RunTo(Time instant);
    /// Holds the oldest frame against the one that the stream has brought, which ended at `end`, and forgets it.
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

/// Matches what a prediction emits, however often it is run again, with what the confirmed simulation does: by name,
/// value and count, within a window of time. So each output is told of once, and settled once.
class OutputLedger {
public:
    using Time = std::chrono::nanoseconds;

    explicit OutputLedger(Time window) : window(window) {}

    /// A late guest catches up on frames that it was not there for, and is told of nothing in those.
    void SetJoinedAt(Time instant) { joinedAt = instant; }
    void Predict(const std::string& name, const std::string& value, Time at);
    void Confirm(const std::string& name, const std::string& value, Time at);
    /// The prediction is thrown away. The next one may emit the same again, at other instants.
    void Rewind();
    /// Cancels what was last predicted more than the window before this instant.
    void Expire(Time confirmed);
    void CancelAll();

    /// The oldest that has not been told.
    std::optional<SceneOutput> TakeNews();

private:
    using Kind = std::pair<std::string, std::string>;
    /// The outputs of one name and value that were predicted and are not settled.
    struct Open {
        std::deque<Time> instants;
        /// So many, from the first, are in the present prediction.
        std::size_t foreseen = 0;
    };

    /// Among those from number `first` on.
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

    /// All that it is given must outlive it.
    Prediction(const Replica& replica, Rate fps, const GuestOptions& options, OutputLedger& ledger);

    /// Returns the event as it is to be sent, for a player who acts at that instant of the LeadClock.
    const Event& Stamp(Event event, Time instant);
    /// Throws FormatError if it makes no source.
    void Acknowledge(Time at);
    /// Call after each frame of the replica that has the server's hash.
    void Confirm();
    /// The LeadClock has reached the instant. It works only once in each frame, and returns where the next one ends.
    Time RunTo(Time instant);

    /// Null while the confirmed simulation is the one to show.
    [[nodiscard]] const SceneManager* Shown() const;
    /// Adds what it has counted.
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
