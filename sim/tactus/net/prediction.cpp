#include <algorithm>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/net/prediction.hpp>

namespace tactus::detail {

Prediction::Prediction(const Replica& replica, Rate fps, const GuestOptions& options, OutputLedger& ledger)
    : replica(replica),
      fps(fps),
      options(options),
      ledger(ledger),
      forecast(Confirmed().GetGame(), replica.Header(), fps, own) {
    forecast.Manager().OnOutput([this](const std::string& name, const std::string& value) {
        if (!isRestoring) this->ledger.Predict(name, value, forecast.Manager().Now());
    });
}

const Event& Prediction::Stamp(Event event, Time instant) {
    const Time reached = std::max(Confirmed().Now(), isShown ? forecast.Manager().Now() : Time{});
    return own.Add(std::move(event), std::max(instant, reached + 1ns) + options.delay);
}

void Prediction::Acknowledge(Time at) {
    if (at <= Confirmed().Now() || at > limits::timelineEnd)
        throw FormatError("it gives an event an impossible instant");
    if (own.Acknowledge(at)) isStale = true;
}

void Prediction::Confirm() {
    own.Confirm(Confirmed().Now());
    if (isStale) return;
    const Forecast::Match match = forecast.Compare(replica.LastFrame(), Confirmed().Now());
    isStale = match != Forecast::Match::Agrees;
    if (match == Forecast::Match::OtherResult)
        Abandon("a restored copy ran differently on the same inputs; `check` finds state that is not declared");
}

Prediction::Time Prediction::RunTo(Time instant) {
    if (instant >= frameStart && instant < frameEnd) return frameEnd;
    const std::uint64_t frame = FramesBy(fps, instant);
    frameStart = EndOfFrames(fps, frame);
    frameEnd = EndOfFrames(fps, frame + 1);
    if (IsPossible()) RunFrames(instant);
    return frameEnd;
}

bool Prediction::IsPossible() {
    // So that a scene which starts a callback every so often does not flicker between the two simulations.
    constexpr std::chrono::seconds calm{1};
    if (restsUntil == Time::max()) return false;
    Simulation& simulation = SimulationOf(Confirmed());
    if (const std::vector<std::string> undeclared = simulation.snapshots.Undeclared(); !undeclared.empty()) {
        Abandon(undeclared.front());
    } else if (const std::string blocker = simulation.snapshots.Blocker(); !blocker.empty()) {
        Hide("the state cannot be saved: " + blocker);
        if (!std::exchange(hasToldOfBlocker, true)) TellObstacle();
        restsUntil = Confirmed().Now() + calm;
    }
    if (Confirmed().Now() < restsUntil) return false;
    obstacle.clear();
    return true;
}

void Prediction::RunFrames(Time instant) {
    const Time confirmed = Confirmed().Now();
    Time goal = std::min(instant, confirmed + options.window);
    if (isShown) goal = std::max(goal, forecast.Manager().Now());
    if (isStale) {
        // With no whole frame to predict, a copy would show nothing that the confirmed simulation does not.
        if (FramesBy(fps, goal) <= FramesBy(fps, confirmed)) return Hide({});
        if (!RollBack()) return;
    }
    forecast.RunTo(goal);
    isShown = true;
}

bool Prediction::RollBack() {
    if (isShown && forecast.Manager().Now() > Confirmed().Now()) {
        const std::uint64_t frames = FramesBy(fps, forecast.Manager().Now()) - FramesBy(fps, Confirmed().Now());
        ++rollbacks;
        framesRunAgain += frames;
        longestRollback = std::max(longestRollback, frames);
    }
    ledger.Rewind();
    isRestoring = true;
    try {
        forecast.Restore(Confirmed());
        isStale = false;
    } catch (const Error& error) {
        Abandon(error.what());
    }
    isRestoring = false;
    return !isStale;
}

void Prediction::Abandon(const std::string& why) {
    Hide(why);
    TellObstacle();
    restsUntil = Time::max();
}

void Prediction::Hide(const std::string& why) {
    isShown = false;
    isStale = true;
    ledger.Rewind();
    obstacle = Printable(why);
}

void Prediction::TellObstacle() const {
    if (options.log) options.log("not predicting, because " + obstacle);
}

const SceneManager* Prediction::Shown() const {
    const bool isAhead = isShown && !forecast.HasStopped() && forecast.Manager().Now() >= Confirmed().Now();
    return isAhead ? &forecast.Manager() : nullptr;
}

void Prediction::Report(GuestStats& stats) const {
    stats.lateEvents = own.Late();
    stats.rollbacks = rollbacks;
    stats.framesRunAgain = framesRunAgain;
    stats.longestRollback = longestRollback;
    stats.obstacle = obstacle;
}

}  // namespace tactus::detail
