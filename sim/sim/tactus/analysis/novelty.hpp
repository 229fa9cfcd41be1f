#pragma once

// What makes a state new to a search. It is worked out from the declared fields alone, so a game needs no hints.

#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tactus/state/image.hpp>

namespace tactus::detail {

/// Joins two numbers into one key, alike on every machine.
constexpr std::uint64_t JoinKeys(std::uint64_t left, std::uint64_t right) {
    std::uint64_t bits = (left ^ (left >> 29U)) * 0xBF58476D1CE4E5B9U + right + 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 31U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 30U);
}

/// One number, flag, text or length in the state of a scene, an object or a service.
struct FieldReading {
    /// Wide is an integer of 64 bits. Name is what has no order, such as a flag, an enum or a text.
    enum class Kind : std::uint8_t { Real, Whole, Wide, Name, Length };

    /// Stands for the field's path.
    std::uint64_t field = 0;
    double value = 0;
    Kind kind = Kind::Whole;
    /// It lies in a list whose elements come and go, and all of those share one `field`.
    bool isShared = false;
    /// So many readings, ending with this one, make a vector or a pair such as x and y; 0 if they make none.
    std::uint8_t vectorLength = 0;
};

/// A field, or several together, with its value rounded.
struct Feature {
    enum class Group : std::uint8_t {
        /// A vector, or two numbers that are declared side by side.
        Place,
        /// All whole numbers and flags together, as the position of a puzzle.
        Layout,
        Single,
        /// Time, and numbers that only rise or only fall. These are always new, so they count in coarse steps.
        Counter,
        /// What the user gave as --cells.
        Hint,
        /// A new high of a counter such as a score, or a new whole number in a list, such as the health of a boss.
        Record
    };

    /// The `field` of the features that come from no one field.
    static constexpr std::uint64_t layout = 0, time = 1, hint = 2;

    std::uint64_t field = 0;
    std::uint64_t value = 0;
    Group group = Group::Single;
    /// Of a place, rounded less finely.
    std::uint64_t coarse = 0;
    /// Of a counter's record, how far it has gone in its direction.
    std::optional<double> height{};
};

struct StateFeatures {
    /// Stands for all the facts together: the scene, and the flags and small numbers that seldom change.
    std::uint64_t progress = 0;
    /// Each of those facts that is no longer as it was first seen.
    std::vector<std::uint64_t> changedFacts;
    std::vector<Feature> features;
    /// The layout says where the player is, as in a puzzle. In a game with many moving parts it is nearly always new.
    bool isLayoutPlace = false;
};

/// Learns from a game's play which of its fields are progress, which are counters, and how finely to round the others.
/// Its const functions may be called on several threads at once.
class FieldModel {
public:
    /// How one field changed between two readings.
    struct Change {
        FieldReading after;
        double before = 0;
    };

    void Read(const StateImage& image, std::vector<FieldReading>& readings) const;
    void Describe(const std::vector<FieldReading>& readings, StateFeatures& state) const;
    /// Adds what Learn should be told of two readings of one scene. `before` is empty if the scene has just begun.
    void Compare(const std::vector<FieldReading>& before, const std::vector<FieldReading>& after,
                 std::vector<Change>& changes) const;
    /// True if a field has stopped counting as progress, so that states must be described again.
    bool Learn(const std::vector<Change>& changes, std::size_t readings);
    /// True once a real number has gone to and fro.
    [[nodiscard]] bool HasMotion() const { return hasMotion; }
    /// True if play has been seen, and it had no motion, as in a game on a grid.
    [[nodiscard]] bool IsDiscrete() const { return readingsSeen > 0 && !hasMotion; }

private:
    class Reader;
    struct Field {
        bool isFact = false;
        /// A 64-bit number that has been huge is a timer, an id or random bits.
        bool isIgnored = false;
        std::uint32_t samples = 0, rises = 0, falls = 0;
        std::uint64_t firstSeen = 0;
        /// The first few values, in the order they were seen.
        std::vector<double> values{};
        double moved = 0, least = 0, most = 0;
        /// To what a value is rounded; 0 until the field has changed.
        double size = 0;

        void NoteMove(double move, FieldReading::Kind kind);
        /// It rests at 0, and now and then is set and runs down again, as the time for which a door stays open.
        [[nodiscard]] bool IsCountdown() const {
            return !isFact && rises > 0 && falls > 2 * rises && values[0] == 0 && -16 * least < most;
        }
        [[nodiscard]] bool IsCounter() const {
            return rises + falls > 16 && std::min(rises, falls) * 16 < rises + falls;
        }
    };

    [[nodiscard]] const Field* Find(std::uint64_t field) const;
    void AddFeatures(const Field& field, const FieldReading& reading, std::uint64_t rounded,
                     std::vector<Feature>& features) const;

    boost::unordered_flat_map<std::uint64_t, Field> fields;
    std::uint64_t readingsSeen = 0;
    bool hasMotion = false;
};

}  // namespace tactus::detail
