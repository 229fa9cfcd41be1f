#pragma once

#include <array>
#include <optional>
#include <span>
#include <typeinfo>
#include <vector>

#include <tactus/batch/batch.hpp>
#include <tactus/scene/field_path.hpp>

namespace tactus::detail {

/// Turns an agent's actions into events, and a player's input back into actions.
class Actions {
public:
    /// Throws InputError.
    Actions(const Game& game, const BatchOptions& options);

    /// How many numbers make up one action.
    [[nodiscard]] std::size_t Size() const { return atRest.size(); }
    /// The action in force when an episode begins.
    [[nodiscard]] std::span<const double> AtRest() const { return atRest; }

    /// Throws InputError unless these are good actions for so many rows, of which each environment has `players`.
    void Expect(std::span<const double> actions, std::size_t rows, std::size_t players = 1) const;
    /// Gives `feed` the events that lead from the action in force to the next, and puts that one in force.
    template <class Feed>
    void Change(int player, double* inForce, const double* next, Feed feed) const {
        for (const ControlRange& control : controls) {
            const double value = control.Clamp(*next++);
            if (std::exchange(*inForce++, value) != value) feed(Event::Control(control.name, value).From(player));
        }
        if (keySets.empty() || *inForce == *next) return;
        const std::vector<Key>& held = keySets[static_cast<std::size_t>(std::exchange(*inForce, *next))];
        const std::vector<Key>& wanted = keySets[static_cast<std::size_t>(*next)];
        for (const Key key : held) {
            if (!Has(wanted, key)) feed(Event{.kind = Event::Kind::Release, .key = key, .player = player});
        }
        for (const Key key : wanted) {
            if (!Has(held, key)) feed(Event{.kind = Event::Kind::Press, .key = key, .player = player});
        }
    }

    /// An action in few bytes, for keeping all those of an episode.
    void Pack(const double* action, ByteWriter& bytes) const {
        for (std::size_t count = controls.size(); count > 0; --count) bytes.Put(*action++);
        if (!keySets.empty()) bytes.Put(static_cast<std::uint16_t>(*action));
    }
    void Unpack(ByteReader& bytes, double* action) const;

    /// The action of a player with these keys down. Keys that no action has are passed over, and the index is -1 if no
    /// action holds just the others.
    void Infer(int player, const KeySet& down, const Controls& set, double* action) const;

private:
    static bool Has(const std::vector<Key>& keys, Key key) {
        return std::ranges::any_of(keys, [&](Key own) { return own == key; });
    }

    std::vector<ControlRange> controls;
    /// Each set is sorted. An extra, empty set at the end stands for the start of an episode.
    std::vector<std::vector<Key>> keySets;
    std::vector<double> atRest;
};

/// Reads one agent's observations and signals. One reader serves many simulations, on one thread at a time.
class ObservationReader {
public:
    /// Read from the paths `reward`, `score` and `done`.
    enum Signal : std::uint8_t { Reward, Score, Done };
    struct Reading {
        double value = 0;
        /// The id of the object that owns the field; 0 if no object does.
        std::uint64_t object = 0;
    };
    using Signals = std::array<Reading, 3>;

    /// Each path must keep the count of numbers that it has in this simulation. Throws InputError.
    ObservationReader(const AgentFields& fields, const SceneManager& example);

    [[nodiscard]] std::size_t ObservationSize() const { return observationSize; }
    [[nodiscard]] std::vector<std::size_t> InfoSizes() const;

    /// `observation` may be null. Returns false if a path no longer gives the same count of numbers; that path's
    /// numbers are then left unchanged.
    bool Read(const SceneManager& manager, const Scene& scene, Signals& signals, double* observation) {
        if (&typeid(scene) != directType) return ReadPaths(manager, signals, observation);
        const auto* const bytes = reinterpret_cast<const char*>(&scene);
        for (const auto& [signal, offset, type] : directSignals) {
            WithNumberType(type, [&, &out = signals[signal].value, at = bytes + offset]<class Number>(Number) {
                ConvertNumbers<Number>(&out, at, 1);
            });
        }
        if (observation == nullptr) return true;
        for (const NumberRun& run : directObservation) observation = run.CopyTo(observation, bytes);
        return true;
    }
    void ReadInfo(const SceneManager& manager, double* info);
    /// Reads again each signal that is a field of this object.
    void ReadFrom(const GameObject& object, Signals& signals);
    [[nodiscard]] bool HasSignalsInObjects() const;
    /// Throws Error, naming the field, for NaN or a number beyond `largest`. Any in the observation are first made 0.
    void ExpectFinite(const Signals& signals, double* observation, double largest) const {
        // A product with 0 is NaN only for NaN and the infinities, so one test covers them all.
        bool isFinite = 0 * signals[0].value + 0 * signals[1].value + 0 * signals[2].value == 0;
        for (const double number : std::span{observation, observationSize}) isFinite &= std::fabs(number) <= largest;
        if (!isFinite) [[unlikely]]
            RefuseNumbers(signals, observation, largest);
    }
    /// Throws InputError about the first path whose count of numbers was wrong in the last Read.
    [[noreturn]] void RefuseMisfit() const { throw InputError(misfit); }

private:
    struct Source {
        FieldPath path;
        /// Nothing for a part of the observation, or for info.
        std::optional<Signal> signal;
        std::size_t count = 0;
        /// For a slice, its elements; 0 for any other path.
        std::size_t slots = 0;
        /// The path first led to a field of a single object.
        bool isInObject = false;
        /// Its numbers can be had only by decoding its value.
        bool isDecoded = false;
    };

    Source Resolve(const std::string& path, std::optional<Signal> signal, const SceneManager& example);
    void PlanDirectReading(const SceneManager& example);
    bool ReadPaths(const SceneManager& manager, Signals& signals, double* observation);
    /// Leaves the numbers in `decoded`. False if the path leads nowhere, or to what is not a number.
    bool Decode(const SceneManager& manager, FieldPath& path);
    /// Gives how many numbers the path has, and writes them only if that is the source's count.
    std::size_t ReadOne(const SceneManager& manager, Source& source, double* out);
    [[noreturn]] void RefuseNumbers(const Signals& signals, double* observation, double largest) const;

    std::vector<Source> sources, infos;
    std::size_t observationSize = 0;
    std::string misfit;
    std::vector<double> decoded;

    /// The class of scene in which every path has a fixed place; null if there is none such.
    const std::type_info* directType = nullptr;
    std::vector<std::tuple<Signal, std::size_t, NumberType>> directSignals;
    std::vector<NumberRun> directObservation;
};

}  // namespace tactus::detail
