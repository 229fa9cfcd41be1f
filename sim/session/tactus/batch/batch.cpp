#include <algorithm>
#include <atomic>
#include <deque>

#include <fmt/format.h>

#include <tactus/batch/batch.hpp>
#include <tactus/batch/environment.hpp>
#include <tactus/batch/lanes.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/fetch_ahead.hpp>

namespace tactus {

using detail::EpisodeLog;
namespace limits = detail::limits;

namespace {

std::size_t CheckBatchSize(std::size_t count) {
    if (count == 0 || count > limits::batchEnvironments)
        throw InputError(
            fmt::format("a batch has from 1 to {} environments, not {}", limits::batchEnvironments, count));
    return count;
}

/// An EpisodeLog as Batch::Save writes it.
struct StoredEpisode {
    static StoredEpisode Of(const EpisodeLog& log) {
        StoredEpisode stored{log.seed, log.steps, std::string{log.actions.Bytes()}, log.digest, log.isWhole};
        if (!log.origin) return stored;
        stored.params = log.origin->params;
        if (log.origin->snapshot) stored.snapshot = log.origin->snapshot->ToBytes();
        stored.reseeds = log.origin->reseeds;
        return stored;
    }

    [[nodiscard]] EpisodeLog ToLog() const {
        EpisodeLog log{.seed = seed, .steps = steps, .digest = digest, .isWhole = isWhole};
        log.actions.PutBytes(actions);
        if (params.empty() && snapshot.empty()) return log;
        log.origin = std::make_shared<EpisodeLog::Origin>(EpisodeLog::Origin{
            params, snapshot.empty() ? std::nullopt : std::optional{Snapshot::FromBytes(snapshot)}, reseeds});
        return log;
    }

    std::uint64_t seed = 0, steps = 0;
    std::string actions;
    std::optional<std::uint64_t> digest;
    bool isWhole = true;
    Params params{};
    std::string snapshot{};
    bool reseeds = false;
};
BOOST_DESCRIBE_STRUCT(StoredEpisode, (), (seed, steps, actions, digest, isWhole, params, snapshot, reseeds))

struct StoredSlot {
    std::optional<StoredEpisode> current;
    StoredEpisode finished;
    std::optional<Rng> laterSeeds;
};
BOOST_DESCRIBE_STRUCT(StoredSlot, (), (current, finished, laterSeeds))

}  // namespace

BatchError::BatchError(std::size_t environment, std::uint64_t seed)
    : Error(fmt::format("environment {}, seed {}: {}", environment, seed,
                        detail::DescribeFailure(std::current_exception()))),
      environment(environment),
      seed(seed) {}

class Batch::Episodes {
    struct alignas(64) Scratch {
        explicit Scratch(detail::Agents agents) : agents(std::move(agents)) {}

        detail::Agents agents;
        detail::StatePacker packer;
        std::exception_ptr failure{};
        std::size_t failedIndex = 0;
    };

    struct Slot {
        detail::Environment environment;
        EpisodeLog current;
        /// Where the current episode's recording is to go, until it has.
        Recorder::Sink sink;
        /// The simulation is as the current episode's actions have left it, and its digest has not been taken.
        bool isOpen = false;
        bool needsReset = true;
        /// Gives the seeds of later episodes; nothing before the first.
        std::optional<Rng> laterSeeds;
        EpisodeLog finished;
    };

public:
    Episodes(const Game& game, std::size_t size, BatchOptions given)
        : count(CheckBatchSize(size)), task(game, std::move(given)) {
        task.isInterrupted = [this] { return IsInterrupted(); };
        while (scratches.size() < lanes.Count()) scratches.emplace_back(*task.agents);
        for (std::size_t index = 0; index < count; ++index) seeds[index] = options.settings.seed + index;
    }
    Episodes(const Episodes&) = delete;
    Episodes& operator=(const Episodes&) = delete;
    ~Episodes() {
        try {
            Finish();
        } catch (...) {  // NOLINT(bugprone-empty-catch): only a call of Finish can report it.
        }
    }

    void Reset(std::span<const Restart> restarts) {
        std::vector<std::shared_ptr<const EpisodeLog::Origin>> origins(restarts.size());
        for (std::size_t place = 0; place < restarts.size(); ++place) {
            if (restarts[place].environment >= count ||
                (place > 0 && restarts[place].environment <= restarts[place - 1].environment))
                throw InputError(fmt::format("the environments to reset must be below {}, and in rising order", count));
            origins[place] = OriginOf(restarts[place]);
        }
        for (const Restart& restart : restarts) {
            if (std::exchange(slots[restart.environment].needsReset, false)) --needingReset;
        }
        ForEach(
            restarts.size(), [&](std::size_t place) { return restarts[place].environment; },
            [&](Scratch& scratch, std::size_t place) {
                Begin(scratch, restarts[place].environment, restarts[place].seed, std::move(origins[place]));
            });
    }

    void Step(std::span<const double> given) {
        ExpectEpisodes();
        task.actions.Expect(given, count * players, players);
        const std::size_t width = players * task.actions.Size();
        ForEach(count, std::identity{}, [&](Scratch& scratch, std::size_t index) {
            HasEnded(index) ? Begin(scratch, index, std::nullopt, nullptr) : Act(scratch, index, &given[index * width]);
        });
    }

    void Finish() {
        for (Slot& slot : slots) {
            if (slot.sink) Close(scratches[0], slot);
        }
        Abandon();
    }

    [[nodiscard]] Slot& SlotAt(std::size_t index) {
        if (index >= count) throw InputError(fmt::format("there is no environment {} in a batch of {}", index, count));
        if (!slots[index].environment.manager) throw Error("there is no episode before the first reset");
        return slots[index];
    }

    std::string Recording(std::size_t index) {
        Slot& slot = SlotAt(index);
        if (HasEnded(index)) Close(scratches[0], slot);
        const EpisodeLog& log = HasEnded(index) ? slot.current : slot.finished;
        if (!HasEnded(index) && log.steps == 0) throw Error("no episode has finished yet");
        return RecordAgain(task, log);
    }

    std::string Save() {
        std::vector<StoredSlot> stored;
        for (Slot& slot : slots) {
            StoredSlot& own =
                stored.emplace_back(StoredSlot{std::nullopt, StoredEpisode::Of(slot.finished), slot.laterSeeds});
            if (slot.needsReset) continue;
            if (!slot.current.isWhole)
                throw Error("the episode's actions were too many to keep, so it cannot be copied");
            own.current = StoredEpisode::Of(slot.current);
            if (slot.isOpen) own.current->digest = slot.environment.DigestOfState(scratches[0].packer);
        }
        return detail::ToBytes(stored);
    }

    void Load(std::string_view bytes) {
        const auto stored = detail::FromBytes<std::vector<StoredSlot>>(bytes);
        if (stored.size() != count) throw InputError("these are the episodes of a batch of another size");
        Finish();
        for (std::size_t index = 0; index < count; ++index) {
            if (stored[index].current) RunAgain(index, stored[index].current->ToLog());
            slots[index].finished = stored[index].finished.ToLog();
            slots[index].laterSeeds = stored[index].laterSeeds;
        }
    }

    const std::size_t count;
    detail::AgentTask task;
    const BatchOptions& options = task.options;
    const std::size_t players = task.fields.size();
    const std::size_t observationSize = task.agents->observationSize, infoSize = task.agents->infoSize;
    std::vector<double> exactObservations = std::vector<double>(count * players * observationSize);
    std::vector<float> observations = std::vector<float>(options.isExact ? 0 : exactObservations.size());
    std::vector<double> infos = std::vector<double>(count * players * infoSize);
    std::vector<double> rewards = std::vector<double>(count * players);
    std::vector<std::uint8_t> terminated = std::vector<std::uint8_t>(count * players), truncated = terminated;
    std::vector<std::uint64_t> seeds = std::vector<std::uint64_t>(count), steps = seeds;

private:
    [[nodiscard]] bool HasEnded(std::size_t index) const {
        return (terminated[index * players] | truncated[index * players]) != 0;
    }
    detail::Rows RowsOf(std::size_t index) {
        const std::size_t row = index * players;
        return {&exactObservations[row * observationSize], infos.data() + row * infoSize, &rewards[row]};
    }
    void Publish(std::size_t index, bool isTerminated, bool isTruncated) {
        for (std::size_t row = index * players; row < (index + 1) * players; ++row) {
            terminated[row] = isTerminated;
            truncated[row] = isTruncated;
        }
        const std::size_t width = options.isExact ? 0 : players * observationSize;
        for (std::size_t place = index * width; place < (index + 1) * width; ++place)
            observations[place] = static_cast<float>(exactObservations[place]);
    }

    void ExpectEpisodes() const {
        if (needingReset > 0) throw Error("there is no episode to step; reset first");
        for (std::size_t index = 0; !options.autoreset && index < count; ++index) {
            if (!HasEnded(index)) continue;
            throw Error(count > 1 ? fmt::format("the episode of environment {} is over; reset it first", index)
                                  : "the episode is over; reset first");
        }
    }

    /// Tries the restart in a simulation of its own first, so that one that is refused changes nothing.
    [[nodiscard]] std::shared_ptr<const EpisodeLog::Origin> OriginOf(const Restart& restart) const {
        if (restart.params.empty() && !restart.snapshot) return nullptr;
        if (!restart.params.empty() && restart.snapshot)
            throw InputError("a snapshot has its own parameters, so give only one of the two");
        auto origin = std::make_shared<EpisodeLog::Origin>(
            EpisodeLog::Origin{restart.params, restart.snapshot, restart.seed.has_value()});
        detail::Environment trial;
        try {
            trial.Open(task, {.seed = restart.seed.value_or(seeds[restart.environment]), .origin = origin});
        } catch (const SimulationError&) {
            if (detail::IsBadInput(std::current_exception()))
                throw InputError(detail::DescribeFailure(std::current_exception()));
            return origin;
        }
        if (trial.manager->HasQuit()) throw InputError("the game has quit where the episode would begin");
        // Throws if the paths do not give the numbers that they must.
        detail::Agents readers = *task.agents;
        std::vector<double> numbers(players * (observationSize + infoSize + 1));
        try {
            trial.episode.Begin(
                readers, {numbers.data(), &numbers[players * observationSize], &numbers[numbers.size() - players]});
        } catch (const Error& misfit) {
            throw InputError(misfit.what());
        }
        return origin;
    }

    void Abandon() {
        for (Slot& slot : slots) slot.needsReset = true, slot.isOpen = false;
        needingReset = count;
    }

    bool IsInterrupted() {
        if (interrupted.load(std::memory_order_relaxed)) return true;
        if (!options.interrupted || !options.interrupted()) return false;
        interrupted.store(true, std::memory_order_relaxed);
        return true;
    }

    static constexpr std::size_t mostInCache = 128;

    static constexpr std::size_t fetchStages = 4;

    /// `slotAt` gives the slot whose turn is that many places away.
    static void Prefetch(auto slotAt) {
        detail::Prefetch<sizeof(Slot)>(&slotAt(fetchStages));
        if (const auto* simulation = slotAt(3).environment.simulation) detail::PrefetchEngine(*simulation);
        if (const auto* simulation = slotAt(2).environment.simulation) detail::PrefetchState(*simulation);
        if (const auto* simulation = slotAt(1).environment.simulation) detail::PrefetchStack(*simulation);
        const std::string_view actions = slotAt(2).current.actions.Bytes();
        detail::Prefetch<1>(actions.data() + actions.size());
    }

    /// Calls `work` for each place below `places`, on the workers. `indexAt` gives the environment of a place.
    template <class IndexAt, class Work>
    void ForEach(std::size_t places, IndexAt indexAt, Work work) {
        lanes.Run(places, [&](std::size_t lane, std::size_t first, std::size_t end) {
            Scratch& scratch = scratches[lane];
            for (std::size_t place = first; place < end; ++place) {
                // Only within the range, since another thread may have the next.
                if (count > mostInCache && place + fetchStages < end)
                    Prefetch([&](std::size_t away) -> const Slot& { return slots[indexAt(place + away)]; });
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
        std::fill_n(&rewards[index * players], players, 0);
        Publish(index, false, true);
        if (!scratch.failure || index < scratch.failedIndex) {
            scratch.failure = std::make_exception_ptr(BatchError{index, seeds[index]});
            scratch.failedIndex = index;
        }
        try {
            slots[index].isOpen = false;
            Close(scratch, slots[index]);
        } catch (...) {  // NOLINT(bugprone-empty-catch): the episode's own failure is the one to report.
        }
    }

    /// Notes how an episode has ended, and records it if that was asked for.
    void Close(Scratch& scratch, Slot& slot) const {
        if (std::exchange(slot.isOpen, false) && slot.current.isWhole)
            slot.current.digest = slot.environment.DigestOfState(scratch.packer);
        if (slot.sink) std::exchange(slot.sink, nullptr)(RecordAgain(task, slot.current));
    }

    void Begin(Scratch& scratch, std::size_t index, std::optional<std::uint64_t> seed,
               std::shared_ptr<const EpisodeLog::Origin> origin) {
        Slot& slot = slots[index];
        Close(scratch, slot);
        if (seed || !slot.laterSeeds) {
            slot.laterSeeds.emplace(seeds[index] = seed.value_or(seeds[index]));
        } else {
            // 63 bits, so that a signed integer can hold it.
            seeds[index] = slot.laterSeeds->Next() >> 1U;
        }
        if (slot.current.steps > 0) std::swap(slot.current, slot.finished);
        slot.current.seed = seeds[index];
        slot.current.origin = std::move(origin);
        Open(scratch, index);
    }

    void Open(Scratch& scratch, std::size_t index) {
        Slot& slot = slots[index];
        slot.current.steps = steps[index] = 0;
        slot.current.actions.Clear();
        slot.current.digest.reset();
        slot.current.isWhole = options.keepsActions || options.record;
        if (options.record) {
            slot.environment.Open(task, slot.current, [&] { slot.sink = options.record(index); });
        } else {
            slot.environment.Open(task, slot.current);
        }
        if (slot.current.origin) seeds[index] = detail::SimulationOf(*slot.environment.manager).settings.Seed();
        slot.environment.episode.Begin(scratch.agents, RowsOf(index));
        slot.isOpen = true;
        Publish(index, false, false);
    }

    void Act(Scratch& scratch, std::size_t index, const double* action) {
        Slot& slot = slots[index];
        EpisodeLog& log = slot.current;
        steps[index] = ++log.steps;
        log.isWhole = log.isWhole && log.actions.Bytes().size() < mostActionBytes;
        for (std::size_t seat = 0; log.isWhole && seat < players; ++seat)
            task.actions.Pack(action + seat * task.actions.Size(), log.actions);
        const bool isDone = slot.environment.Act(task, scratch.agents, RowsOf(index), action);
        Publish(index, isDone, log.steps == options.maxSteps);
        if (slot.sink && HasEnded(index)) Close(scratch, slot);
    }

    void RunAgain(std::size_t index, const EpisodeLog& log) {
        Slot& slot = slots[index];
        Scratch& scratch = scratches[0];
        slot.current.seed = seeds[index] = log.seed;
        slot.current.origin = log.origin;
        slot.needsReset = false;
        --needingReset;
        std::vector<double> action(players * task.actions.Size());
        try {
            Open(scratch, index);
            for (detail::ByteReader actions{log.actions.Bytes()}; !actions.Rest().empty();) {
                for (std::size_t seat = 0; seat < players; ++seat)
                    task.actions.Unpack(actions, &action[seat * task.actions.Size()]);
                task.actions.Expect(action, players);
                Act(scratch, index, action.data());
            }
        } catch (const Error&) {
            if (log.digest) throw;
            NoteFailure(scratch, index);
            scratch.failure = nullptr;
        }
        if (log.digest && *log.digest != slot.environment.DigestOfState(scratch.packer))
            throw Error(
                "the episode went differently when it was run again, so the game is another or is not deterministic");
    }

    const std::size_t mostActionBytes =
        options.record ? limits::stateBytes
                       : std::clamp(limits::batchActionBytes / count, limits::leastActionBytes, limits::stateBytes / 2);
    detail::Lanes lanes{options.workers, count};
    std::deque<Scratch> scratches;
    std::vector<Slot> slots{count};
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
std::size_t Batch::Players() const { return episodes->players; }
std::size_t Batch::ActionSize() const { return episodes->task.actions.Size(); }

std::size_t Batch::ObservationSize(int player) const {
    if (player == 0) return episodes->observationSize;
    return episodes->task.agents->seats.at(static_cast<std::size_t>(player - 1)).reader.ObservationSize();
}

std::vector<std::size_t> Batch::InfoSizes(int player) const {
    return episodes->task.agents->seats.at(static_cast<std::size_t>(player - 1)).reader.InfoSizes();
}

std::span<const float> Batch::Observations() const { return episodes->observations; }
std::span<const double> Batch::ExactObservations() const { return episodes->exactObservations; }
std::span<const double> Batch::Infos() const { return episodes->infos; }
std::span<const double> Batch::Rewards() const { return episodes->rewards; }
std::span<const std::uint8_t> Batch::Terminated() const { return episodes->terminated; }
std::span<const std::uint8_t> Batch::Truncated() const { return episodes->truncated; }
std::span<const std::uint64_t> Batch::Seeds() const { return episodes->seeds; }
std::span<const std::uint64_t> Batch::Steps() const { return episodes->steps; }

const SceneManager& Batch::Manager(std::size_t environment) const {
    return *episodes->SlotAt(environment).environment.manager;
}

std::string Batch::Recording(std::size_t environment) { return episodes->Recording(environment); }
std::string Batch::Save() { return episodes->Save(); }
void Batch::Load(std::string_view bytes) { episodes->Load(bytes); }

}  // namespace tactus
