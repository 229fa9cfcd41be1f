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

struct BatchOptions {
    /// Empty for the game's first scene.
    std::string scene{};
    /// Until Reset gives it another, environment i starts from the seed plus i.
    Settings settings{};

    /// Field paths. Their numbers, one after another, are an observation.
    std::vector<std::string> observe{};
    /// Set either controls or keys. An action is a value for each control, or an index into the list of keys to hold.
    std::vector<std::string> controls{};
    std::vector<std::vector<Key>> keys{};
    /// Each is the path of one number, or empty. A step earns the value of `reward` and the gain of `score`. For a
    /// field of an object, both are of the object that the path led to when the step began. The episode terminates when
    /// `done` is not 0, and when the scene quits or ends.
    std::string reward{};
    std::string score{};
    std::string done{};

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
    /// Gives the sink for the episode that this environment is beginning. It is called on any of the threads.
    std::function<Recorder::Sink(std::size_t environment)> record{};
    /// Is asked often, on any of the threads. If it gives true, the call throws, and every environment needs a Reset.
    std::function<bool()> interrupted{};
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
    };

    /// Loads the scene once, to check the options against it. Throws InputError. The game must outlive the batch.
    Batch(const Game& game, std::size_t count, BatchOptions options);
    Batch(const Game&& game, std::size_t count, BatchOptions options) = delete;
    Batch(Batch&& other) noexcept;
    Batch& operator=(Batch&& other) noexcept;
    ~Batch();

    /// Begins a new episode in every environment. With a seed, environment i gets the seed plus i.
    void Reset(std::optional<std::uint64_t> seed = {});
    /// Begins a new episode in only the listed environments, which must be in ascending order.
    void Reset(std::span<const Restart> restarts);
    /// Takes ActionSize() numbers for each environment. Actions that are refused, with InputError, change nothing.
    void Step(std::span<const double> actions);
    /// Ends every episode and its recording. The destructor does too, but cannot report that a sink failed.
    void Finish();

    [[nodiscard]] std::size_t Count() const;
    [[nodiscard]] std::size_t ObservationSize() const;
    [[nodiscard]] std::size_t ActionSize() const;

    /// Each result below has a row or an element for each environment. Step and Reset overwrite them in place.
    [[nodiscard]] std::span<const float> Observations() const;
    [[nodiscard]] std::span<const double> Rewards() const;
    [[nodiscard]] std::span<const std::uint8_t> Terminated() const;
    [[nodiscard]] std::span<const std::uint8_t> Truncated() const;
    /// The seeds of the current episodes.
    [[nodiscard]] std::span<const std::uint64_t> Seeds() const;
    [[nodiscard]] std::span<const std::uint64_t> Steps() const;

    /// To draw, hash or save. Throws before that environment's first Reset.
    [[nodiscard]] const SceneManager& Manager(std::size_t environment) const;

private:
    class Episodes;
    std::unique_ptr<Episodes> episodes;
};

}  // namespace tactus
