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
        const bool isOnGrid = Reduce(fps);
        options.records = true;
        Trial last = RunTrial(game, best, options);
        if (!last.EndsAs(ending))
            throw Error("the same inputs fail only some of the time; `check` may find what else the scene depends on");
        return {best, std::move(last), options.renders, isOnGrid ? std::optional{fps} : std::nullopt, trials};
    }

    Scenario RunWithin(const TrialOptions& given, const Trial& wanted, std::chrono::nanoseconds fixed,
                       const std::function<bool()>& stays) {
        constexpr std::uint64_t mostWork = 3'000'000;
        options = given;
        ending = wanted;
        fixedUntil = fixed;
        workLeft = mostWork;
        goesOn = stays;
        Reduce(std::nullopt);
        return std::move(best);
    }

private:
    /// True if it could also move the frames to the grid of `fps`.
    bool Reduce(std::optional<Rate> fps) {
        bool isOnGrid = false;
        for (auto before = Measure(Scenario{}); std::exchange(before, Measure(best)) != Measure(best);) {
            isOnGrid = isOnGrid || (fps && MoveToGrid(*fps));
            RemoveRuns(true);
            RemoveRuns(false);
            RemovePairs();
            RoundToMilliseconds();
            // The longer units keep each event's place among the steps of the usual rates.
            for (const std::chrono::milliseconds unit : {1000ms, 100ms, 1ms}) {
                for (std::size_t index = 0; index < best.events.size(); ++index) BringForward(index, unit);
            }
        }
        return isOnGrid;
    }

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
            ending = trial;
            best.CutTo(trial.frames);
            return;
        }
        throw InputError("the recording neither throws nor crashes in this program, so there is nothing to shrink");
    }

    [[nodiscard]] bool IsSpent() const { return workLeft == 0 || (goesOn && !goesOn()); }

    /// Keeps the candidate if it ends the same way.
    bool Try(Scenario candidate) {
        // Starting a process costs about as much as so many frames, and a hang as many more.
        constexpr std::uint64_t workOfTrial = 1000, workOfHang = 100'000;
        const auto fixedEvents = [&](const Scenario& one) {
            return std::ranges::subrange{one.events.begin(),
                                         std::ranges::upper_bound(one.events, fixedUntil, {}, &Event::at)};
        };
        if (IsSpent() || !std::ranges::equal(fixedEvents(candidate), fixedEvents(best))) return false;
        ++trials;
        const Trial trial = RunTrial(game, candidate, options);
        const bool hasHung = trial.failure && trial.failure->signature.find(" hung") != std::string::npos;
        workLeft -= std::min(workLeft, trial.frames + (hasHung ? workOfHang : workOfTrial));
        const bool fails = trial.EndsAs(ending);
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
            for (std::size_t first = 0; first < best.events.size() && !IsSpent();) {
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
        for (std::int64_t units = room(); units > 0 && !IsSpent();) {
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
    /// How each candidate must end.
    Trial ending;
    std::chrono::nanoseconds fixedUntil{};
    std::uint64_t workLeft = ~std::uint64_t{0};
    std::function<bool()> goesOn;
    std::size_t trials = 0;
};

}  // namespace

Shrunk Shrink(const Game& game, Scenario scenario, std::chrono::nanoseconds patience,
              const std::function<void(const Scenario&)>& onProgress) {
    return Shrinker{game, std::move(scenario), patience, onProgress}.Run();
}

Scenario ShrinkWithin(const Game& game, Scenario scenario, const TrialOptions& options, const Trial& ending,
                      std::chrono::nanoseconds fixedUntil, const std::function<bool()>& goesOn) {
    const std::function<void(const Scenario&)> ignore = [](const Scenario& /*best*/) {};
    return Shrinker{game, std::move(scenario), {}, ignore}.RunWithin(options, ending, fixedUntil, goesOn);
}

}  // namespace tactus::detail
