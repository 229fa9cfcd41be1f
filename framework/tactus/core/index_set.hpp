#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tactus::detail {

/// A set of numbers below 2^30, as bits. Each level above the first has a bit for each word of the level below that is
/// not 0, so finding the next member takes a few steps however far away it is.
class IndexSet {
public:
    static constexpr std::size_t none = ~std::size_t{0};

    void Insert(std::size_t index) {
        for (std::vector<std::uint64_t>& words : levels) {
            if (index / 64 >= words.size()) words.resize(index / 64 + 1);
            const bool wasEmpty = words[index / 64] == 0;
            words[index / 64] |= BitOf(index);
            if (!wasEmpty) return;
            index /= 64;
        }
    }

    void Erase(std::size_t index) {
        for (std::vector<std::uint64_t>& words : levels) {
            if (index / 64 >= words.size()) return;
            words[index / 64] &= ~BitOf(index);
            if (words[index / 64] != 0) return;
            index /= 64;
        }
    }

    /// Keeps the memory.
    void Clear() {
        for (std::vector<std::uint64_t>& words : levels) words.clear();
    }

    /// The least member that is `index` or more; `none` if there is none.
    [[nodiscard]] std::size_t From(std::size_t index, std::size_t level = 0) const {
        if (level == levels.size() || index / 64 >= levels[level].size()) return none;
        const std::vector<std::uint64_t>& words = levels[level];
        if (const std::uint64_t rest = words[index / 64] >> index % 64) return index + LowestOf(rest);
        const std::size_t word = From(index / 64 + 1, level + 1);
        return word == none ? none : 64 * word + LowestOf(words[word]);
    }

private:
    static std::uint64_t BitOf(std::size_t index) { return std::uint64_t{1} << index % 64; }
    static std::size_t LowestOf(std::uint64_t bits) { return static_cast<std::size_t>(std::countr_zero(bits)); }

    std::array<std::vector<std::uint64_t>, 5> levels;
};

}  // namespace tactus::detail
