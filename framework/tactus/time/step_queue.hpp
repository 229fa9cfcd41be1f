#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include <tactus/core/intrinsics.hpp>
#include <tactus/state/containers.hpp>
#include <tactus/time/clock.hpp>

namespace tactus::detail {

/// Nanoseconds on the timeline.
using Instant = std::chrono::nanoseconds::rep;
inline constexpr Instant neverDue = std::numeric_limits<Instant>::max();

/// The exact progress of one clock towards its next step.
///
/// The phase grows by `speed` each nanosecond, and a step takes `full` from it. Nothing is added as time passes: the
/// phase is worked out from when the next step is due. At a steady speed a step needs no division, because the period
/// is kept as a quotient and a remainder.
class Accumulator {
public:
    /// The phase for each unit of a delay.
    static constexpr std::uint64_t delayScale = 1'000'000;

    /// The next step takes this much more phase than the others. Call Restart after it.
    void SetDelay(std::uint64_t units) { delay = units; }
    [[nodiscard]] std::uint64_t Delay() const { return delay; }
    [[nodiscard]] UInt128 DelayPhase() const { return UInt128{delay} * delayScale; }

    /// Goes on from `startPhase` at `now`. A speed of 0 stands still.
    void Restart(Instant now, UInt128 startPhase, std::uint64_t newSpeed, UInt128 newFull);

    [[nodiscard]] UInt128 Phase(Instant now) const {
        if (steady) return full + excess - UInt128{speed} * static_cast<std::uint64_t>(due - now);
        return phase + UInt128{speed} * static_cast<std::uint64_t>(now - anchor);
    }
    /// The phase without the delay, which is 0 until that has passed.
    [[nodiscard]] UInt128 Progress(Instant now) const { return std::max(Phase(now), DelayPhase()) - DelayPhase(); }
    [[nodiscard]] UInt128 Full() const { return full; }
    [[nodiscard]] Instant Due() const { return due; }

    /// Takes the step that is due, and returns when the next is.
    Instant Step() {
        if (!steady) [[unlikely]] {
            StepUnsteadily();
            return due;
        }
        const bool longer = periodRest > excess;
        excess += (longer ? speed : 0) - periodRest;
        return due += period + (longer ? 1 : 0);
    }

private:
    void StepUnsteadily();
    Instant due = neverDue;
    std::uint64_t speed = 0;

    /// When steady, the phase at `due` is `full + excess`, and `full == period * speed + periodRest`.
    std::uint64_t excess = 0;
    std::int64_t period = 0;
    std::uint64_t periodRest = 0;
    bool steady = false;

    /// Otherwise the phase was `phase` at `anchor`: the clock is still, overdue, delayed, or too slow for 64 bits.
    Instant anchor = 0;
    std::uint64_t delay = 0;
    UInt128 phase = 0;
    UInt128 full = 1;
};

/// The least of a set of keys, in O(log n) a change. It has exactly one leaf for each key, so its depth follows the
/// keys that are in it now.
///
/// The low `slotBits` bits of a key are a small number that no other key has.
template <unsigned slotBits>
class WinnerTree {
public:
    /// All ones once the last key is gone.
    [[nodiscard]] UInt128 Least() const { return nodes[1]; }
    [[nodiscard]] std::size_t Count() const { return count; }

    /// Adds a key, or replaces the one with the same slot.
    void Set(UInt128 key) {
        const std::uint32_t slot = SlotOf(key);
        if (slot >= leaves.size()) leaves.resize(slot + 1);
        if (leaves[slot] == 0) {
            // The first leaf becomes the parent of itself and the new one.
            nodes.resize(2 * count + 2);
            if (count > 0) Place(2 * count, nodes[count]);
            leaves[slot] = static_cast<std::uint32_t>(2 * count++ + 1);
        }
        Replace(key);
    }

    /// For a slot that is in the tree. Returns the least.
    UInt128 Replace(UInt128 key) {
        UInt128* const tree = nodes.data();
        std::size_t node = leaves[SlotOf(key)];
        for (; node > 1; node /= 2) {
            tree[node] = key;
            key = std::min(key, tree[node ^ 1U]);
        }
        return tree[node] = key;
    }

    void Remove(std::uint32_t slot) {
        if (slot >= leaves.size() || leaves[slot] == 0) return;
        const std::size_t last = 2 * count - 1;
        const std::size_t hole = leaves[slot];
        if (hole != last) Place(hole, nodes[last]);
        leaves[slot] = 0;
        if (--count == 0) {
            nodes[1] = ~UInt128{0};
            return;
        }
        const UInt128 moved = nodes[last];
        const UInt128 raised = nodes[last - 1];
        Place(count, raised);
        Replace(raised);
        if (hole != last) Replace(moved);
    }

    static std::uint32_t SlotOf(UInt128 key) { return static_cast<std::uint32_t>(key) & ((1U << slotBits) - 1); }

private:
    void Place(std::size_t node, UInt128 key) {
        nodes[node] = key;
        leaves[SlotOf(key)] = static_cast<std::uint32_t>(node);
    }

    /// Node i has children 2i and 2i + 1; the leaves are count to 2 × count - 1.
    std::vector<UInt128> nodes;
    /// The index in `nodes` of each slot's leaf; 0 for none.
    std::vector<std::uint32_t> leaves;
    std::size_t count = 0;
};

/// Numbers nodes from 1, in order of age. 0 stands for the program.
using NodeId = std::uint64_t;

inline constexpr std::uint32_t unitScale = 1'000'000;
static_assert(unitScale == Accumulator::delayScale);

enum class Motion : std::uint8_t { Running, ScaledToZero, Paused };

/// The part of a clock that is stored; all else follows from it.
struct ClockFacts {
    Clock handle;
    std::string name;
    Rate rate;
    Clock parent;
    NodeId owner = 0;
    std::uint32_t scale = unitScale;
    std::int32_t pauses = 0;
    /// The clock's owner is covered by another scene.
    bool covered = false;
    std::uint64_t ticks = 0;
};
BOOST_DESCRIBE_STRUCT(ClockFacts, (), (handle, name, rate, parent, owner, scale, pauses, covered, ticks))

struct ClockRecord : ClockFacts {
    // The fields that every step reads come first, to share a cache line with `ticks`.
    /// The frame ends at this tick; 0 for none.
    std::uint64_t lastTick = 0;
    double step = 0;
    /// The revision of the input when the clock last read it. It is kept here so that a step need not look at the
    /// input.
    mutable std::uint64_t inputRead = ~std::uint64_t{0};
    Accumulator accumulator;

    std::uint32_t effectiveScale = unitScale;
    std::uint32_t holds = 0;
    bool paused = false;
    std::uint8_t depth = 0;
    std::int8_t order = 0;

    /// The effective scale as step number `changedInStep` began.
    std::uint32_t scaleAtStep = 0;
    std::uint64_t changedInStep = 0;

    /// In frame number `gainFrame`, up to `gainUntil`, it gained this many millionths of a nanosecond.
    std::uint64_t gain = 0;
    std::uint64_t gainFrame = 0;
    Instant gainUntil = 0;

    std::set<Clock> children;

    [[nodiscard]] std::uint32_t RunningScale() const { return paused ? 0 : effectiveScale; }
    [[nodiscard]] Motion GetMotion() const {
        if (paused) return Motion::Paused;
        return effectiveScale == 0 ? Motion::ScaledToZero : Motion::Running;
    }
};

struct HoldRecord {
    Clock clock;
    NodeId owner = 0;
    std::string reason;
};
BOOST_DESCRIBE_STRUCT(HoldRecord, (), (clock, owner, reason))

/// The least of a set of keys, as for a WinnerTree. A few keys are kept in a sorted row instead: their order repeats,
/// so the processor predicts the branches that keep it, and need not wait for one step's sums to begin the next.
template <unsigned slotBits>
class StepQueue {
public:
    StepQueue() { row.fill(none); }

    /// All ones when there are no keys.
    [[nodiscard]] UInt128 Least() const { return row[0]; }

    /// The new key has the slot of the least.
    void ReplaceLeast(UInt128 key) {
        if (tree.Count() > 0) [[unlikely]] {
            row[0] = tree.Replace(key);
            return;
        }
        UInt128* place = row.data();
        for (; place[1] < key; ++place) place[0] = place[1];
        *place = key;
    }

    /// Adds a key, or replaces the one with the same slot.
    void Set(UInt128 key) {
        if (tree.Count() == 0) {
            RemoveFromRow(SlotOf(key));
            if (row[mostInRow - 1] == none) return AddToRow(key);
            for (std::size_t index = 0; index < mostInRow; ++index) tree.Set(row[index]);
        }
        tree.Set(key);
        row[0] = tree.Least();
    }

    void Remove(std::uint32_t slot) {
        if (tree.Count() == 0) return RemoveFromRow(slot);
        tree.Remove(slot);
        row[0] = tree.Least();
        if (tree.Count() > mostInRow / 2) return;
        row.fill(none);
        for (; tree.Count() > 0; tree.Remove(SlotOf(tree.Least()))) AddToRow(tree.Least());
    }

    void Clear() {
        if (tree.Count() > 0) tree = {};
        row.fill(none);
    }

    static std::uint32_t SlotOf(UInt128 key) { return WinnerTree<slotBits>::SlotOf(key); }

private:
    static constexpr std::size_t mostInRow = 8;
    static constexpr UInt128 none = ~UInt128{0};

    void AddToRow(UInt128 key) {
        for (UInt128* held = row.data(); key != none; ++held) {
            if (key < *held) std::swap(key, *held);
        }
    }

    void RemoveFromRow(std::uint32_t slot) {
        UInt128* place = row.data();
        while (*place != none && SlotOf(*place) != slot) ++place;
        for (; *place != none; ++place) place[0] = place[1];
    }

    WinnerTree<slotBits> tree;
    /// Ends with `none`. While the tree is in use, only the first counts.
    std::array<UInt128, mostInRow + 1> row;
};

}  // namespace tactus::detail
