#pragma once

#include <algorithm>
#include <array>

#include <tactus/time/winner_tree.hpp>

namespace tactus::detail {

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
