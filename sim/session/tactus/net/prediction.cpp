#include <algorithm>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/net/prediction.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {

const Event& OwnEvents::Add(Event event, Time at) {
    if (!sent.empty()) at = std::max(at, sent.back().event.at);
    event.at = at;
    sent.push_back({std::move(event), at});
    return sent.back().event;
}

bool OwnEvents::Acknowledge(Time at) {
    if (acknowledged == sent.size()) throw FormatError("it acknowledges an event that was not sent");
    Sent& oldest = sent[acknowledged++];
    if (at != oldest.stamp) ++late;
    PutOffTo(at);
    return std::exchange(oldest.event.at, at) != at;
}

void OwnEvents::Confirm(Time now) {
    for (; acknowledged > 0 && sent.front().event.at <= now; --acknowledged) sent.pop_front();
    PutOffTo(now + Time{1});
}

void OwnEvents::PutOffTo(Time instant) {
    for (std::size_t index = acknowledged; index < sent.size() && sent[index].event.at < instant; ++index)
        sent[index].event.at = instant;
}

std::vector<Event> OwnEvents::Between(Time start, Time end) const {
    std::vector<Event> events;
    for (const Sent& one : sent) {
        if (one.event.at > start && one.event.at <= end) events.push_back(one.event);
    }
    return events;
}

Forecast::Forecast(const Game& game, const RecordingHeader& header, Rate fps, const OwnEvents& own)
    : manager(ManagerFor(game, header)), grid(manager, {.fps = fps}), own(own) {}

void Forecast::Restore(const SceneManager& confirmed) {
    frames.clear();
    confirmed.Save(snapshot);
    manager.Restore(snapshot);
    fedUpTo = manager.Now();
}

void Forecast::RunTo(Time instant) {
    goal = instant;
    ++runsSinceHash;
    try {
        FrameLoop{*this}.RunToEnd();
    } catch (const SimulationError&) {  // NOLINT(bugprone-empty-catch): it may come of input that never happens.
    }
}

std::optional<Forecast::Time> Forecast::NextEnd() const {
    if (HasStopped() || frames.size() >= limits::predictedFrames) return std::nullopt;
    const std::optional<Time> end = grid.NextEnd();
    return end && *end <= goal ? end : std::nullopt;
}

FrameResult Forecast::RunNext(Time due) {
    // A hash costs more than most frames do, and a state that has strayed stays so. The first frame of a run is the one
    // most likely to be compared.
    constexpr int runsForEachHash = 8;
    std::vector<Event> events = own.Between(std::exchange(fedUpTo, due), due);
    for (const Event& event : events) ApplyEvent(manager, event);
    const FrameResult frame = grid.RunNext(due);
    frames.push_back({manager.Now(), std::move(events), std::nullopt});

    if (runsSinceHash >= runsForEachHash) {
        frames.back().hash = static_cast<std::uint32_t>(manager.Hash());
        runsSinceHash = 0;
    }
    return frame;
}

Forecast::Match Forecast::Compare(const Replica::Frame& confirmed, Time end) {
    if (frames.empty() || frames.front().end != end || frames.front().events != confirmed.events)
        return Match::OtherInput;
    const bool agrees = frames.front().hash.value_or(confirmed.hash) == confirmed.hash;
    frames.pop_front();
    return agrees ? Match::Agrees : Match::OtherResult;
}

void OutputLedger::Predict(const std::string& name, const std::string& value, Time at) {
    if (!IsHeard(at)) return;
    auto& [kind, open] = *unsettled.try_emplace({name, value}).first;
    CancelBefore(kind, open, open.foreseen, at - window);
    if (open.foreseen == open.instants.size()) {
        open.instants.emplace_back();
        news.push_back({name, value, SceneOutput::Status::Predicted, false});
    }
    open.instants[open.foreseen++] = at;
}

void OutputLedger::Confirm(const std::string& name, const std::string& value, Time at) {
    if (!IsHeard(at)) return;
    const auto found = unsettled.try_emplace({name, value}).first;
    Open& open = found->second;
    CancelBefore(found->first, open, 0, at - window);
    const bool wasPredicted = !open.instants.empty() && open.instants.front() <= at + window;
    news.push_back({name, value, SceneOutput::Status::Confirmed, wasPredicted});
    if (wasPredicted) open.instants.pop_front();
    if (wasPredicted && open.foreseen > 0) --open.foreseen;
    if (open.instants.empty()) unsettled.erase(found);
}

void OutputLedger::Rewind() {
    for (auto& [kind, open] : unsettled) open.foreseen = 0;
}

void OutputLedger::CancelBefore(const Kind& kind, Open& open, std::size_t first, Time instant) {
    while (first < open.instants.size() && open.instants[first] < instant) {
        open.instants.erase(open.instants.begin() + static_cast<std::ptrdiff_t>(first));
        if (first < open.foreseen) --open.foreseen;
        news.push_back({kind.first, kind.second, SceneOutput::Status::Cancelled, true});
    }
}

void OutputLedger::Expire(Time confirmed) {
    for (auto entry = unsettled.begin(); entry != unsettled.end();) {
        CancelBefore(entry->first, entry->second, 0, confirmed - window);
        entry = entry->second.instants.empty() ? unsettled.erase(entry) : std::next(entry);
    }
}

void OutputLedger::CancelAll() { Expire(Time::max()); }

std::optional<SceneOutput> OutputLedger::TakeNews() {
    if (news.empty()) return std::nullopt;
    SceneOutput output = std::move(news.front());
    news.pop_front();
    return output;
}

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
