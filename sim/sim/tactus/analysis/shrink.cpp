#include <algorithm>
#include <map>

#include <tactus/analysis/shrink.hpp>

namespace tactus::detail {
namespace {

/// For each event, the first of those that are taken out with it: a release goes with its press.
std::vector<std::size_t> PairPresses(const std::vector<Event>& events) {
    std::vector<std::size_t> leaders;
    std::map<std::pair<int, Key>, std::size_t> down;
    for (const Event& event : events) {
        const std::size_t index = leaders.size();
        if (event.kind == Event::Kind::Press) down[{event.player, event.key}] = index;
        const auto press = HasKey(event) ? down.find({event.player, event.key}) : down.end();
        leaders.push_back(press == down.end() ? index : press->second);
        if (event.kind == Event::Kind::Release && press != down.end()) down.erase(press);
    }
    return leaders;
}

class Shrinker {
public:
    Shrinker(const Game& game, Scenario scenario, std::chrono::nanoseconds patience,
             const std::function<void(const Scenario&)>& onProgress)
        : game(game),
          onProgress(onProgress),
          best(std::move(scenario)),
          options{.child = {.quiet = true, .patience = patience}} {}

    Shrunk Run() {
        const Rate fps = best.FindFrameRate();
        // A program that crashed had not yet written its last frames.
        if (!best.damage.empty()) best.ExtendTo(best.End() + 2s, fps);
        Reproduce();
        bool isOnGrid = false;
        for (auto before = Measure(Scenario{}); std::exchange(before, Measure(best)) != Measure(best);) {
            isOnGrid = isOnGrid || MoveToGrid(fps);
            RemoveRuns(true);
            RemoveRuns(false);
            RemovePairs();
            RoundToMilliseconds();
            // The longer units keep each event's place among the steps of the usual rates.
            for (const std::chrono::milliseconds unit : {1000ms, 100ms, 1ms}) {
                for (std::size_t index = 0; index < best.events.size(); ++index) BringForward(index, unit);
            }
        }
        options.records = true;
        Trial last = RunTrial(game, best, options);
        if (!last.failure || last.failure->signature != signature) {
            throw Error("the same inputs fail only some of the time; `check` may find what else the scene depends on");
        }
        return {best, std::move(last), options.renders, isOnGrid ? std::optional{fps} : std::nullopt, trials};
    }

private:
    static std::pair<std::size_t, std::size_t> Measure(const Scenario& scenario) {
        return {scenario.events.size(), scenario.frames.size()};
    }

    void Reproduce() {
        for (const bool renders : {false, true}) {
            options.renders = renders;
            const auto began = std::chrono::steady_clock::now();
            const Trial trial = RunTrial(game, best, options);
            if (!trial.failure) continue;
            // Other inputs may send the scene round a loop for ever.
            const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - began;
            options.child.patience = std::min(options.child.patience, 10s + 20 * took);
            signature = trial.failure->signature;
            best.CutTo(trial.frames);
            return;
        }
        throw InputError("the recording neither throws nor crashes in this program, so there is nothing to shrink");
    }

    /// Keeps the candidate if it fails the same way.
    bool Try(Scenario candidate) {
        ++trials;
        const Trial trial = RunTrial(game, candidate, options);
        const bool fails = trial.failure && trial.failure->signature == signature;
        if (fails) {
            best = std::move(candidate);
            best.CutTo(trial.frames);
        }
        onProgress(best);
        return fails;
    }

    template <class Predicate>
    bool TryWithout(Predicate isDropped) {
        Scenario candidate = best;
        candidate.events.clear();
        for (std::size_t index = 0; index < best.events.size(); ++index) {
            if (!isDropped(index)) candidate.events.push_back(best.events[index]);
        }
        return candidate.events.size() < best.events.size() && Try(std::move(candidate));
    }

    /// A script has no frames of its own, so it needs those of some --fps.
    bool MoveToGrid(Rate fps) {
        Scenario candidate = best;
        candidate.frames.clear();
        candidate.ExtendTo(best.End() + limits::frameLength, fps);
        return Try(std::move(candidate));
    }

    /// Delta debugging: takes out halves, then quarters, and so on down to single events.
    void RemoveRuns(bool withReleases) {
        for (std::size_t length = best.events.size(); length > 0; length /= 2) {
            for (std::size_t first = 0; first < best.events.size();) {
                const std::vector<std::size_t> leaders = PairPresses(best.events);
                const auto isInRun = [&](std::size_t index) {
                    const std::size_t place = withReleases ? leaders[index] : index;
                    return place >= first && place < first + length;
                };
                if (!TryWithout(isInRun)) first += length;
            }
        }
    }

    /// For two events that undo each other, such as a pause and a resume.
    void RemovePairs() {
        constexpr std::size_t mostEvents = 32;
        for (std::size_t first = 0; first < best.events.size() && best.events.size() <= mostEvents; ++first) {
            for (std::size_t second = first + 1; second < best.events.size(); ++second) {
                TryWithout([&](std::size_t index) { return index == first || index == second; });
            }
        }
    }

    void RoundToMilliseconds() {
        Scenario candidate = best;
        for (Event& event : candidate.events) {
            event.at =
                std::min<std::chrono::nanoseconds>(std::chrono::ceil<std::chrono::milliseconds>(event.at), best.End());
        }
        if (candidate.events != best.events) Try(std::move(candidate));
    }

    /// Moves an event and all after it earlier by whole units, as far as it can.
    void BringForward(std::size_t index, std::chrono::nanoseconds unit) {
        const auto room = [&]() -> std::int64_t {
            if (index >= best.events.size()) return 0;
            return (best.events[index].at - (index == 0 ? best.Start() + 1ns : best.events[index - 1].at)) / unit;
        };
        for (std::int64_t units = room(); units > 0;) {
            Scenario candidate = best;
            for (std::size_t later = index; later < best.events.size(); ++later)
                candidate.events[later].at -= units * unit;
            units = Try(std::move(candidate)) ? std::min(units, room()) : units / 2;
        }
    }

    const Game& game;
    const std::function<void(const Scenario&)>& onProgress;
    Scenario best;
    TrialOptions options;
    std::string signature;
    std::size_t trials = 0;
};

}  // namespace

Shrunk Shrink(const Game& game, Scenario scenario, std::chrono::nanoseconds patience,
              const std::function<void(const Scenario&)>& onProgress) {
    return Shrinker{game, std::move(scenario), patience, onProgress}.Run();
}

}  // namespace tactus::detail
