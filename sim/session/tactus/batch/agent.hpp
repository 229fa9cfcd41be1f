#pragma once

#include <array>
#include <optional>
#include <span>
#include <typeinfo>
#include <vector>

#include <tactus/batch/batch.hpp>
#include <tactus/scene/field_path.hpp>

namespace tactus::detail {

/// Turns an agent's actions into events.
class Actions {
public:
    /// Throws InputError.
    Actions(const Game& game, const BatchOptions& options);

    /// How many numbers make up one action.
    [[nodiscard]] std::size_t Size() const { return atRest.size(); }
    /// The action in force when an episode begins.
    [[nodiscard]] std::span<const double> AtRest() const { return atRest; }

    /// Throws InputError unless these are good actions for so many environments.
    void Expect(std::span<const double> actions, std::size_t environments) const;
    /// Feeds the events that lead from the action in force to the next, and puts that one in force.
    void Feed(SceneManager& manager, double* inForce, const double* next) const;

private:
    void FeedKeys(SceneManager& manager, double from, double to) const;

    std::vector<ControlRange> controls;
    /// Each set is sorted. An extra, empty set at the end stands for the start of an episode.
    std::vector<std::vector<Key>> keySets;
    std::vector<double> atRest;
};

/// Reads an agent's observations and signals. One reader serves many simulations, on one thread at a time.
class ObservationReader {
public:
    /// Read from the BatchOptions paths `reward`, `score` and `done`.
    enum Signal : std::uint8_t { Reward, Score, Done };
    struct Reading {
        double value = 0;
        /// The id of the object that owns the field; 0 if no object does.
        std::uint64_t object = 0;
    };
    using Signals = std::array<Reading, 3>;

    /// Each path must keep the count of numbers that it has in this simulation. Throws InputError.
    ObservationReader(const BatchOptions& options, const SceneManager& example);

    [[nodiscard]] std::size_t ObservationSize() const { return observationSize; }

    /// `observation` may be null. Returns false if a path no longer gives the same count of numbers; that path's
    /// numbers are then left unchanged.
    bool Read(const SceneManager& manager, Signals& signals, float* observation);
    /// Reads again each signal that is a field of this object.
    void ReadFrom(const GameObject& object, Signals& signals);
    [[nodiscard]] bool HasSignalsInObjects() const;
    /// Throws Error, naming the field, for NaN or an infinity. Any in the observation are first made 0.
    void ExpectFinite(const Signals& signals, float* observation) const;
    /// Throws InputError about the first path whose count of numbers was wrong in the last Read.
    [[noreturn]] void RefuseMisfit() const { throw InputError(misfit); }

private:
    struct Source {
        FieldPath path;
        /// Nothing for a part of the observation.
        std::optional<Signal> signal;
        std::size_t count = 0;
        /// The path first led to a field of a single object.
        bool isInObject = false;
    };

    void Add(const std::string& path, std::optional<Signal> signal, const SceneManager& example);
    void PlanPackedReading(const SceneManager& example);
    /// Leaves the numbers in `decoded`. False if the path leads nowhere, or to what is not a number.
    bool Decode(const SceneManager& manager, FieldPath& path);
    template <class Out>
    bool ReadOne(const SceneManager& manager, Source& source, Out* out);

    std::vector<Source> sources;
    std::size_t observationSize = 0;
    std::string misfit;

    std::vector<double> decoded;

    /// A small scene of fixed size is packed whole, which is quicker than a visit for each path. Null for any other.
    const std::type_info* packedType = nullptr;
    ByteWriter packed;
    std::vector<std::pair<Signal, NumberRun>> packedSignals;
    std::vector<NumberRun> packedObservation;
};

}  // namespace tactus::detail
