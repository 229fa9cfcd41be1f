#pragma once

#include <string>

#include <tactus/net/forecast.hpp>
#include <tactus/net/guest.hpp>
#include <tactus/net/output_ledger.hpp>

namespace tactus::detail {

/// Decides when a guest's Forecast runs on, when it is rolled back, and when the confirmed simulation is shown instead.
class Prediction {
public:
    using Time = std::chrono::nanoseconds;

    /// All that it is given must outlive it.
    Prediction(const Replica& replica, Rate fps, const GuestOptions& options, OutputLedger& ledger);

    /// Returns the event as it is to be sent, for a player who acts at that instant of the LeadClock.
    const Event& Stamp(Event event, Time instant);
    /// Throws FormatError if it makes no sense.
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
