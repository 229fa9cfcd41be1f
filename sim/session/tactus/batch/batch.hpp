#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tactus/replay/recorder.hpp>
#include <tactus/scene/parallel.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

/// The field paths of one of several agents. They mean what those of BatchOptions do.
struct AgentFields {
    std::vector<std::string> observe{};
    std::string reward{}, score{}, done{};
    std::vector<std::string> info{};
};

struct BatchOptions {
    /// Empty for the game's first scene.
    std::string scene{};
    /// Until Reset gives it another, environment i starts from the seed plus i.
    Settings settings{};

    /// Field paths. Their numbers, one after another, are an observation. A slice such as "[:8]" gives a slot for each
    /// of its elements: 1 and the element's numbers, or all zeros while there is no such element.
    std::vector<std::string> observe{};
    /// An action is a value for each control and then, if there are keys, an index into the list of keys to hold.
    std::vector<std::string> controls{};
    std::vector<std::vector<Key>> keys{};
    /// Each is the path of one number, or empty. A step earns the value of `reward` and the gain of `score`. For a
    /// field of an object, both are of the object that the path led to when the step began. The episode terminates when
    /// `done` is not 0, and when the scene quits or ends.
    std::string reward{};
    std::string score{};
    std::string done{};
    /// Paths whose numbers are reported beside the observation. They are NaN while a path leads nowhere.
    std::vector<std::string> info{};
    /// In place of the five above, the paths of each of several players, from player 1. The players join in a step that
    /// comes before an episode's first observation, and the episode ends for all when it does for one.
    std::vector<AgentFields> players{};
    /// Only ExactObservations is filled, so a number may be too large for a float.
    bool isExact = false;

    /// An episode is truncated with this many actions; 0 for never.
    std::uint64_t maxSteps = 0;
    /// How many steps of the scene's clock an action lasts, unless the episode terminates first. Each ends a frame, and
    /// one that holds the clock or covers the scene lasts until the scene can step again.
    std::uint64_t repeat = 1;
    /// The Step after an episode's last ignores that environment's action, and begins its next episode. If false, that
    /// Step throws.
    bool autoreset = true;

    /// The workers must outlive the batch. If null, the batch runs on the caller's thread.
    Workers* workers = nullptr;
    /// Gives the sink for the episode that this environment is beginning, which gets its Recording once that is over.
    /// It is called on any of the threads.
    std::function<Recorder::Sink(std::size_t environment)> record{};
    /// Is asked often, on any of the threads. If it gives true, the call throws, and every environment needs a Reset.
    std::function<bool()> interrupted{};
    /// If false, no actions are kept, so there is no Recording and no Save.
    bool keepsActions = true;
};

/// An exception from one environment, with the original nested in it. That episode is truncated; the other environments
/// have done what the call asked. If several throw, the one with the lowest index is reported.
class BatchError : public Error, public std::nested_exception {
public:
    /// Made while the original is being handled.
    BatchError(std::size_t environment, std::uint64_t seed);

    [[nodiscard]] std::size_t Environment() const { return environment; }
    [[nodiscard]] std::uint64_t Seed() const { return seed; }

private:
    std::size_t environment;
    std::uint64_t seed;
};

/// Many simulations of one scene, stepped together as the environments of an agent. The results are the same on any
/// number of threads. Call Reset before the first Step.
class Batch {
public:
    struct Restart {
        std::size_t environment = 0;
        /// The new episode's seed, from which later seeds are derived. If unset, the next seed in the sequence.
        std::optional<std::uint64_t> seed{};
        /// For this episode only: parameters that are added to those of the options, or else a state to start from.
        /// With a snapshot, a seed gives new chances from there on, and without one they are the snapshot's.
        Params params{};
        std::optional<Snapshot> snapshot{};
    };

    /// Loads the scene once, to check the options against it. Throws InputError. The game must outlive the batch.
    Batch(const Game& game, std::size_t count, BatchOptions options);
    Batch(const Game&& game, std::size_t count, BatchOptions options) = delete;
    Batch(Batch&& other) noexcept;
    Batch& operator=(Batch&& other) noexcept;
    ~Batch();

    /// Begins a new episode in every environment. With a seed, environment i gets the seed plus i.
    void Reset(std::optional<std::uint64_t> seed = {});
    /// Begins a new episode in only the listed environments, which must be in ascending order. Parameters or a snapshot
    /// that are refused, with InputError, change nothing.
    void Reset(std::span<const Restart> restarts);
    /// Takes ActionSize() numbers for each row. Actions that are refused, with InputError, change nothing.
    void Step(std::span<const double> actions);
    /// Ends every episode and its recording. The destructor does too, but cannot report that a sink failed.
    void Finish();

    [[nodiscard]] std::size_t Count() const;
    [[nodiscard]] std::size_t Players() const;
    /// Of the longest observation, or of one player's. Shorter ones are padded with zeros.
    [[nodiscard]] std::size_t ObservationSize(int player = 0) const;
    [[nodiscard]] std::size_t ActionSize() const;
    /// How many numbers each of a player's `info` paths gives.
    [[nodiscard]] std::vector<std::size_t> InfoSizes(int player = 1) const;

    /// These results have a row or an element for each player of each environment, with an environment's players next
    /// to each other. Step and Reset overwrite them in place.
    [[nodiscard]] std::span<const float> Observations() const;
    [[nodiscard]] std::span<const double> ExactObservations() const;
    [[nodiscard]] std::span<const double> Infos() const;
    [[nodiscard]] std::span<const double> Rewards() const;
    [[nodiscard]] std::span<const std::uint8_t> Terminated() const;
    [[nodiscard]] std::span<const std::uint8_t> Truncated() const;
    /// For each environment, the seed of its current episode, and how many actions that has had.
    [[nodiscard]] std::span<const std::uint64_t> Seeds() const;
    [[nodiscard]] std::span<const std::uint64_t> Steps() const;

    /// To draw, hash or save. Throws before that environment's first Reset.
    [[nodiscard]] const SceneManager& Manager(std::size_t environment) const;

    /// The bytes of a recording of that environment's last finished episode, which it runs again for that. One that was
    /// cut short by a Reset counts as finished. Throws if the game does not do the same as before.
    [[nodiscard]] std::string Recording(std::size_t environment);
    /// The seeds and actions of the episodes. Load runs them again, in a batch that was made with the same options.
    [[nodiscard]] std::string Save();
    void Load(std::string_view bytes);

private:
    class Episodes;
    std::unique_ptr<Episodes> episodes;
};

}  // namespace tactus
