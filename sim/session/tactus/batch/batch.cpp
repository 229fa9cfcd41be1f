#include <algorithm>
#include <atomic>
#include <deque>

#include <fmt/format.h>

#include <tactus/batch/agent.hpp>
#include <tactus/batch/batch.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/pacing.hpp>

namespace tactus {
namespace detail {

/// Deals a range of indices out to workers. Each lane begins with a share of its own, the same in every run, so that a
/// core's cache keeps what it worked on; then it helps with the others' shares.
class Lanes {
public:
    /// `workers` may be null.
    Lanes(Workers* workers, std::size_t mostIndices)
        : workers(workers),
          shares(workers != nullptr ? std::clamp<std::size_t>(workers->Count(), 1, mostIndices) : 1) {}

    [[nodiscard]] std::size_t Count() const { return shares.size(); }

    /// Calls `work(lane, first, end)` for short ranges that cover the indices. No two calls at once have the same lane,
    /// and none may throw.
    template <class Work>
    void Run(std::size_t indices, Work work) {
        constexpr std::size_t longestRange = 32, rangesInShare = 8;
        const std::size_t lanes = Count();
        const std::size_t length = std::clamp<std::size_t>(indices / lanes / rangesInShare, 1, longestRange);
        if (lanes == 1) {
            for (std::size_t first = 0; first < indices; first += longestRange)
                work(0, first, std::min(first + longestRange, indices));
            return;
        }
        for (std::size_t lane = 0; lane < lanes; ++lane)
            shares[lane].next.store(indices * lane / lanes, std::memory_order_relaxed);
        auto job = [&](std::size_t lane) {
            for (std::size_t turn = 0; turn < lanes; ++turn) {
                const std::size_t share = (lane + turn) % lanes, end = indices * (share + 1) / lanes;
                for (std::size_t first = Take(share, length); first < end; first = Take(share, length))
                    work(lane, first, std::min(first + length, end));
            }
        };
        workers->Run(
            lanes, [](void* context, std::size_t lane) noexcept { (*static_cast<decltype(job)*>(context))(lane); },
            &job);
    }

private:
    struct alignas(64) Share {
        std::atomic<std::size_t> next;
    };

    std::size_t Take(std::size_t share, std::size_t length) {
        return shares[share].next.fetch_add(length, std::memory_order_relaxed);
    }

    Workers* workers;
    std::vector<Share> shares;
};

}  // namespace detail

using detail::ObservationReader;

namespace {

std::size_t CheckBatchSize(std::size_t count, const BatchOptions& options) {
    namespace limits = detail::limits;
    if (count == 0 || count > limits::batchEnvironments)
        throw InputError(
            fmt::format("a batch has from 1 to {} environments, not {}", limits::batchEnvironments, count));
    if (options.repeat == 0 || options.repeat > limits::batchRepeat)
        throw InputError(fmt::format("repeat must be from 1 to {}, not {}", limits::batchRepeat, options.repeat));
    return count;
}

}  // namespace

BatchError::BatchError(std::size_t environment, std::uint64_t seed)
    : Error(fmt::format("environment {}, seed {}: {}", environment, seed,
                        detail::DescribeFailure(std::current_exception()))),
      environment(environment),
      seed(seed) {}

class Batch::Episodes {
public:
    Episodes(const Game& game, std::size_t size, BatchOptions given)
        : count(CheckBatchSize(size, given)), actions(game, given), game(game), options(std::move(given)) {
        const std::vector<std::string> keys = game.SceneKeys();
        if (options.scene.empty() && !keys.empty()) options.scene = keys.front();
        if (std::ranges::find(keys, options.scene) == keys.end())
            throw InputError(detail::UnknownName("scene", options.scene, keys));
        SceneManager example{game, options.settings};
        detail::Launch{options.scene, options.settings}.LoadInto(example);
        depth = detail::SimulationOf(example).scenes.Scenes().size();
        try {
            scratches.emplace_back(options, example);
        } catch (const InputError&) {
            // The paths may be those of the first scene, which has begun by pushing a banner.
            if (std::exchange(depth, 1) == 1) throw;
            AwaitScene(example, [] { return false; });
        }
        while (scratches.size() < lanes.Count()) scratches.emplace_back(options, example);
        readsObjects = scratches[0].sources.HasSignalsInObjects();
        observationSize = scratches[0].sources.ObservationSize();
        observations.resize(count * observationSize);
        for (std::size_t index = 0; index < count; ++index) seeds[index] = options.settings.seed + index;
    }

    void Reset(std::span<const Restart> restarts) {
        for (std::size_t place = 0; place < restarts.size(); ++place) {
            if (restarts[place].environment >= count ||
                (place > 0 && restarts[place].environment <= restarts[place - 1].environment))
                throw InputError(fmt::format("the environments to reset must be below {}, and in rising order", count));
        }
        for (const Restart& restart : restarts) {
            if (std::exchange(environments[restart.environment].needsReset, false)) --needingReset;
        }
        ForEach(
            restarts.size(), [&](std::size_t place) { return restarts[place].environment; },
            [&](Scratch& scratch, std::size_t place) {
                Begin(scratch, restarts[place].environment, restarts[place].seed);
            });
    }

    void Step(std::span<const double> given) {
        ExpectEpisodes();
        actions.Expect(given, count);
        ForEach(count, std::identity{}, [&](Scratch& scratch, std::size_t index) {
            HasEnded(index) ? Begin(scratch, index, std::nullopt) : Act(scratch, index, &given[index * actions.Size()]);
        });
    }

    void Finish() {
        Abandon();
        for (Environment& environment : environments) EndRecording(environment);
    }

    [[nodiscard]] const SceneManager& Manager(std::size_t index) const {
        if (index >= count) throw InputError(fmt::format("there is no environment {} in a batch of {}", index, count));
        if (!environments[index].manager) throw Error("there is no episode before the first reset");
        return *environments[index].manager;
    }

    const std::size_t count;
    const detail::Actions actions;
    std::size_t observationSize = 0;
    std::vector<float> observations;
    std::vector<double> rewards = std::vector<double>(count);
    std::vector<std::uint8_t> terminated = std::vector<std::uint8_t>(count), truncated = terminated;
    std::vector<std::uint64_t> seeds = std::vector<std::uint64_t>(count), steps = seeds;

private:
    struct alignas(64) Scratch {
        Scratch(const BatchOptions& options, const SceneManager& example) : sources(options, example) {}

        ObservationReader sources;
        /// As the paths give them now, and from the objects that the paths led to when the step began.
        ObservationReader::Signals signals{}, ofSameObjects{};
        /// The scene has ended in this step, and was read before it did.
        bool sceneHasEnded = false;
        std::exception_ptr failure{};
        std::size_t failedIndex = 0;
    };

    struct Environment {
        std::optional<SceneManager> manager;
        std::unique_ptr<Recorder> recorder;
        /// Null except during an action.
        Scratch* acting = nullptr;
        /// The signals as the last step left them.
        ObservationReader::Signals signals{};
        /// Gives the seeds of later episodes; nothing before the first.
        std::optional<Rng> laterSeeds;
        bool needsReset = true;
    };

    [[nodiscard]] bool HasEnded(std::size_t index) const { return (terminated[index] | truncated[index]) != 0; }
    float* ObservationOf(std::size_t index) { return &observations[index * observationSize]; }

    void ExpectEpisodes() const {
        if (needingReset > 0) throw Error("there is no episode to step; reset first");
        for (std::size_t index = 0; !options.autoreset && index < count; ++index) {
            if (!HasEnded(index)) continue;
            throw Error(count > 1 ? fmt::format("the episode of environment {} is over; reset it first", index)
                                  : "the episode is over; reset first");
        }
    }

    void Abandon() {
        for (Environment& environment : environments) environment.needsReset = true;
        needingReset = count;
    }

    bool IsInterrupted() {
        if (interrupted.load(std::memory_order_relaxed)) return true;
        if (!options.interrupted || !options.interrupted()) return false;
        interrupted.store(true, std::memory_order_relaxed);
        return true;
    }

    /// Calls `work` for each place below `places`, on the workers. `indexAt` gives the environment of a place.
    template <class IndexAt, class Work>
    void ForEach(std::size_t places, IndexAt indexAt, Work work) {
        lanes.Run(places, [&](std::size_t lane, std::size_t first, std::size_t end) {
            Scratch& scratch = scratches[lane];
            for (std::size_t place = first; place < end; ++place) {
                try {
                    if (place == first && IsInterrupted()) return;
                    work(scratch, place);
                } catch (...) {
                    NoteFailure(scratch, indexAt(place));
                }
            }
        });
        std::exception_ptr lowest;
        std::size_t lowestIndex = count;
        for (Scratch& scratch : scratches) {
            if (scratch.failure && scratch.failedIndex < lowestIndex) {
                lowestIndex = scratch.failedIndex;
                lowest = scratch.failure;
            }
            scratch.failure = nullptr;
        }
        if (interrupted.load()) {
            interrupted = false;
            Abandon();
            throw Error("the batch was interrupted");
        }
        if (lowest) std::rethrow_exception(lowest);
    }

    void NoteFailure(Scratch& scratch, std::size_t index) {
        environments[index].acting = nullptr;
        environments[index].recorder.reset();
        rewards[index] = 0;
        terminated[index] = 0;
        truncated[index] = 1;
        if (scratch.failure && scratch.failedIndex < index) return;
        scratch.failure = std::make_exception_ptr(BatchError{index, seeds[index]});
        scratch.failedIndex = index;
    }

    static void EndRecording(Environment& environment) {
        if (environment.recorder) std::exchange(environment.recorder, nullptr)->Finish();
    }

    void Begin(Scratch& scratch, std::size_t index, std::optional<std::uint64_t> seed) {
        Environment& environment = environments[index];
        EndRecording(environment);
        if (seed || !environment.laterSeeds) {
            environment.laterSeeds.emplace(seeds[index] = seed.value_or(seeds[index]));
        } else {
            // 63 bits, so that a signed integer can hold it.
            seeds[index] = environment.laterSeeds->Next() >> 1U;
        }
        steps[index] = 0;
        rewards[index] = 0;
        terminated[index] = truncated[index] = 0;
        std::ranges::copy(actions.AtRest(), &inForce[index * actions.Size()]);

        environment.manager ? environment.manager->Reset(seeds[index]) : Load(index);
        if (options.record)
            environment.recorder = std::make_unique<Recorder>(*environment.manager, options.record(index));
        AwaitScene(*environment.manager, [] { return false; });
        environment.signals = {};
        if (!scratch.sources.Read(*environment.manager, environment.signals, ObservationOf(index)))
            scratch.sources.RefuseMisfit();
        scratch.sources.ExpectFinite(environment.signals, ObservationOf(index));
    }

    void Load(std::size_t index) {
        Settings settings = options.settings;
        settings.seed = seeds[index];
        SceneManager& manager = environments[index].manager.emplace(game, std::move(settings));
        using Edge = detail::SceneStack::Edge;
        detail::SimulationOf(manager).scenes.WatchEdges([this, index](const std::string& /*key*/, Edge edge) {
            Scratch* const scratch = environments[index].acting;
            if (scratch == nullptr || scratch->sceneHasEnded) return;
            const SceneManager& changing = *environments[index].manager;
            const std::size_t scenes = detail::SimulationOf(changing).scenes.Scenes().size();
            if (edge == Edge::WillChange && scenes == depth) ReadScene(*scratch, index, ObservationOf(index));
            scratch->sceneHasEnded = edge == Edge::HasEnded && scenes < depth;
        });
        if (readsObjects) {
            detail::SimulationOf(manager).objects.WatchEnds([this, index](const GameObject& object) {
                if (Scratch* const scratch = environments[index].acting)
                    scratch->sources.ReadFrom(object, scratch->ofSameObjects);
            });
        }
        manager.LoadScene(options.scene);
    }

    void Act(Scratch& scratch, std::size_t index, const double* action) {
        Environment& environment = environments[index];
        SceneManager& manager = *environment.manager;
        ++steps[index];
        actions.Feed(manager, &inForce[index * actions.Size()], action);
        environment.acting = &scratch;
        scratch.sceneHasEnded = false;
        double reward = 0;
        bool isDone = false;
        for (std::uint64_t left = options.repeat; left > 0 && !isDone; --left) {
            scratch.signals = {{{}, environment.signals[ObservationReader::Score], {}}};
            if (readsObjects) scratch.ofSameObjects = environment.signals;
            isDone = StepScene(scratch, index, left == 1);
            ObservationReader::Signals earned = scratch.signals;
            double scoreBefore = environment.signals[ObservationReader::Score].value;
            if (readsObjects) {
                for (const ObservationReader::Signal signal : {ObservationReader::Reward, ObservationReader::Score}) {
                    if (environment.signals[signal].object != 0) earned[signal] = scratch.ofSameObjects[signal];
                }
                // What a new object begins with was not earned.
                if (earned[ObservationReader::Score].object != environment.signals[ObservationReader::Score].object)
                    scoreBefore = earned[ObservationReader::Score].value;
            }
            scratch.sources.ExpectFinite(earned, ObservationOf(index));
            reward += earned[ObservationReader::Reward].value;
            reward += earned[ObservationReader::Score].value - scoreBefore;
            environment.signals = scratch.signals;
            if (left > 1 && IsInterrupted()) break;
        }
        environment.acting = nullptr;
        rewards[index] = reward;
        terminated[index] = isDone;
        truncated[index] = steps[index] == options.maxSteps;
        if (HasEnded(index)) EndRecording(environment);
    }

    /// The scene's clock, if the scene is on top and that clock is running; otherwise null.
    [[nodiscard]] const detail::ClockRecord* RunningClock(const SceneManager& manager) const {
        const detail::Simulation& simulation = detail::SimulationOf(manager);
        if (simulation.scenes.Scenes().size() > depth) return nullptr;
        const detail::ClockRecord* const clock = simulation.GetTimeline().Find(simulation.scenes.Top()->GetClock());
        return clock != nullptr && clock->RunningScale() > 0 ? clock : nullptr;
    }

    /// Runs frames while the scene is covered or its clock stands still, unless `isOver` gives true.
    template <class IsOver>
    void AwaitScene(SceneManager& manager, IsOver isOver) const {
        const std::chrono::nanoseconds latest = manager.Now() + detail::limits::batchWait;
        while (RunningClock(manager) == nullptr && !manager.HasQuit() && !isOver()) {
            if (manager.Now() >= latest) {
                throw Error(
                    fmt::format("the scene has been covered, or its clock has stood still, for {} of the timeline",
                                detail::FormatDuration(detail::limits::batchWait)));
            }
            // Frames end at each step, so that the scene takes none unseen once it can go on.
            constexpr std::chrono::nanoseconds longestFrame = 1'000'000'000ns / 60;
            manager.RunFrame(
                std::min(detail::SimulationOf(manager).GetTimeline().NextStep() - manager.Now(), longestFrame),
                {.steps = 0});
        }
    }

    /// Runs frames up to the scene's next step, and then until it can step again. Gives whether the episode is done.
    bool StepScene(Scratch& scratch, std::size_t index, bool isLastStep) {
        SceneManager& manager = *environments[index].manager;
        detail::Simulation& simulation = detail::SimulationOf(manager);
        const auto isOver = [&] { return scratch.sceneHasEnded || manager.HasQuit(); };
        const auto isDone = [&] {
            return isOver() || scratch.signals[ObservationReader::Done].value != 0 ||
                   scratch.ofSameObjects[ObservationReader::Done].value != 0;
        };
        for (bool hasStepped = false; !hasStepped && !isOver(); hasStepped = simulation.stepper.ReachedLastTick()) {
            const detail::ClockRecord* clock = RunningClock(manager);
            if (clock == nullptr) {
                AwaitScene(manager, isOver);
                if (isOver()) break;
                clock = RunningClock(manager);
            }
            manager.RunFrame(std::chrono::nanoseconds{clock->accumulator.Due() - simulation.Now()},
                             {0, clock->ticks + 1, clock->handle});
        }
        bool fits = true;
        // A scene that is covered or has ended was read before that happened.
        const auto read = [&](bool observes) {
            if (!isOver() && simulation.scenes.Scenes().size() == depth)
                fits = ReadScene(scratch, index, observes ? ObservationOf(index) : nullptr);
        };
        read(isLastStep);
        if (!isDone() && RunningClock(manager) == nullptr) {
            AwaitScene(manager, isOver);
            read(isLastStep);
        }
        // What is observed may be destroyed in an episode's last step.
        if (!fits && !isDone()) scratch.sources.RefuseMisfit();
        if (isDone() && !isLastStep) read(true);
        return isDone();
    }

    bool ReadScene(Scratch& scratch, std::size_t index, float* observation) {
        const SceneManager& manager = *environments[index].manager;
        for (std::size_t signal = 0; readsObjects && signal < scratch.ofSameObjects.size(); ++signal) {
            if (const GameObject* const object =
                    detail::SimulationOf(manager).objects.Table()->Find(scratch.ofSameObjects[signal].object))
                scratch.sources.ReadFrom(*object, scratch.ofSameObjects);
        }
        return scratch.sources.Read(manager, scratch.signals, observation);
    }

    const Game& game;
    BatchOptions options;
    /// The place on the stack, from 1, of the scene that the agent plays.
    std::size_t depth = 1;
    bool readsObjects = false;
    detail::Lanes lanes{options.workers, count};
    std::deque<Scratch> scratches;
    std::vector<double> inForce = std::vector<double>(count * actions.Size());
    std::vector<Environment> environments{count};
    std::size_t needingReset = count;
    std::atomic<bool> interrupted = false;
};

Batch::Batch(const Game& game, std::size_t count, BatchOptions options)
    : episodes(std::make_unique<Episodes>(game, count, std::move(options))) {}

Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

void Batch::Reset(std::optional<std::uint64_t> seed) {
    std::vector<Restart> restarts(Count());
    for (std::size_t index = 0; index < Count(); ++index)
        restarts[index] = {index, seed ? std::optional<std::uint64_t>{*seed + index} : std::nullopt};
    Reset(restarts);
}

void Batch::Reset(std::span<const Restart> restarts) { episodes->Reset(restarts); }
void Batch::Step(std::span<const double> actions) { episodes->Step(actions); }
void Batch::Finish() { episodes->Finish(); }

std::size_t Batch::Count() const { return episodes->count; }
std::size_t Batch::ObservationSize() const { return episodes->observationSize; }
std::size_t Batch::ActionSize() const { return episodes->actions.Size(); }

std::span<const float> Batch::Observations() const { return episodes->observations; }
std::span<const double> Batch::Rewards() const { return episodes->rewards; }
std::span<const std::uint8_t> Batch::Terminated() const { return episodes->terminated; }
std::span<const std::uint8_t> Batch::Truncated() const { return episodes->truncated; }
std::span<const std::uint64_t> Batch::Seeds() const { return episodes->seeds; }
std::span<const std::uint64_t> Batch::Steps() const { return episodes->steps; }

const SceneManager& Batch::Manager(std::size_t environment) const { return episodes->Manager(environment); }

}  // namespace tactus
