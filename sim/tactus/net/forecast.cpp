#include <tactus/frames/frame_loop.hpp>
#include <tactus/net/forecast.hpp>
#include <tactus/net/protocol.hpp>
#include <tactus/replay/apply.hpp>

namespace tactus::detail {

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

}  // namespace tactus::detail
