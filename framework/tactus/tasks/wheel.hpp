#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace tactus::detail {

/// A timing wheel: items by the `step` in which they are due. The ring has a bucket for each of the next steps, and
/// grows with the number of items, so that a clock with one task stays small. Items beyond it wait in a heap.
template <class Item>
class TimingWheel {
public:
    explicit TimingWheel(std::uint64_t now = 0) : now(now) {}

    [[nodiscard]] std::uint64_t Now() const { return now; }
    [[nodiscard]] std::size_t Count() const { return count; }

    /// The item's step must be after Now().
    [[gnu::always_inline]] void Insert(Item&& item) {
        if (++count > roomy) [[unlikely]]
            Grow();
        Place(std::move(item));
    }

    /// Moves on one step, and fills `due`, which must be empty, with its items in no particular order.
    void Advance(std::vector<Item>& due) {
        Drain(BucketOf(++now), due);
        for (; !distant.empty() && distant.front().step == now; distant.pop_back()) {
            std::pop_heap(distant.begin(), distant.end(), IsLater);
            due.push_back(std::move(distant.back()));
        }
        count -= due.size();
    }

    template <class Predicate>
    void EraseIf(Predicate predicate) {
        TakeAll(sifted);
        std::erase_if(sifted, predicate);
        count = sifted.size();
        for (Item& item : sifted) Place(std::move(item));
        sifted.clear();
    }

    template <class Predicate>
    [[nodiscard]] bool Any(Predicate predicate) const {
        // The free places of a chunk hold items that were moved from, or never were.
        const auto hasOne = [&](const Chunk& chunk) { return std::ranges::any_of(chunk.items, predicate); };
        return std::ranges::any_of(distant, predicate) ||
               std::ranges::any_of(blocks, [&](const auto& block) { return std::ranges::any_of(block, hasOne); });
    }

    /// Drops every item, and keeps the memory.
    void Restart(std::uint64_t step) {
        TakeAll(sifted);
        sifted.clear();
        now = step;
    }

    /// Empties the wheel onto the end of `items`.
    void TakeAll(std::vector<Item>& items) {
        for (Bucket& bucket : ring) Drain(bucket, items);
        std::move(distant.begin(), distant.end(), std::back_inserter(items));
        distant.clear();
        count = 0;
    }

private:
    static constexpr std::size_t mostBuckets = 1024;
    static constexpr std::uint32_t chunkItems = 16;

    /// Buckets share these, and the one freed last is used first. So the memory follows the number of items, wherever
    /// they crowd, and an item that is put back goes where the cache is warm.
    struct Chunk {
        std::array<Item, chunkItems> items{};
        Chunk* next = nullptr;
    };
    struct Bucket {
        /// The free places of its last chunk.
        Item* free = nullptr;
        Item* end = nullptr;
        Chunk* first = nullptr;
        Chunk* last = nullptr;
    };

    static bool IsLater(const Item& left, const Item& right) { return left.step > right.step; }

    Bucket& BucketOf(std::uint64_t step) { return ring[static_cast<std::size_t>(step & lastBucket)]; }

    [[gnu::always_inline]] void Place(Item&& item) {
        if (item.step - now - 1 > lastBucket) [[unlikely]]
            return PlaceBeyondRing(std::move(item));
        Bucket& bucket = BucketOf(item.step);
        if (bucket.free == bucket.end) [[unlikely]]
            Extend(bucket);
        // A free place holds nothing that must be destroyed, which an assignment would test for.
        std::construct_at(bucket.free++, std::move(item));
    }

    [[gnu::noinline]] void PlaceBeyondRing(Item item) {
        distant.push_back(std::move(item));
        std::push_heap(distant.begin(), distant.end(), IsLater);
    }

    [[gnu::noinline]] void Extend(Bucket& bucket) {
        if (spare == nullptr) {
            std::vector<Chunk>& block = blocks.emplace_back(1 + std::min<std::size_t>(count / chunkItems / 4, 1024));
            for (auto chunk = block.rbegin(); chunk != block.rend(); ++chunk)
                chunk->next = std::exchange(spare, &*chunk);
        }
        Chunk* const added = std::exchange(spare, spare->next);
        (bucket.first == nullptr ? bucket.first : bucket.last->next) = added;
        added->next = nullptr;
        bucket = {added->items.data(), added->items.data() + chunkItems, bucket.first, added};
    }

    void Drain(Bucket& bucket, std::vector<Item>& items) {
        if (bucket.first == nullptr) return;
        for (Chunk* chunk = bucket.first; chunk != nullptr; chunk = chunk->next) {
            Item* const first = chunk->items.data();
            items.insert(items.end(), std::make_move_iterator(first),
                         std::make_move_iterator(chunk == bucket.last ? bucket.free : first + chunkItems));
        }
        bucket.last->next = std::exchange(spare, bucket.first);
        bucket = {};
    }

    [[gnu::noinline]] void Grow() {
        const std::size_t held = count;
        std::vector<Item> items;
        TakeAll(items);
        ring.resize(4 * ring.size());
        lastBucket = ring.size() - 1;
        roomy = ring.size() < mostBuckets ? ring.size() : ~std::size_t{0};
        for (Item& item : items) Place(std::move(item));
        count = held;
    }

    std::uint64_t now;
    std::size_t count = 0;
    /// Its size is a power of two.
    std::vector<Bucket> ring = std::vector<Bucket>(4);
    std::uint64_t lastBucket = ring.size() - 1;
    /// The ring grows once there are more items than this.
    std::size_t roomy = ring.size();
    /// Chunks are made many at a time, so that those of a crowded bucket lie in order.
    std::vector<std::vector<Chunk>> blocks;
    /// The first of a list of chunks that no bucket has.
    Chunk* spare = nullptr;
    std::vector<Item> distant;
    /// Kept for its memory.
    std::vector<Item> sifted;
};

}  // namespace tactus::detail
