#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include <tactus/scene/parallel.hpp>

namespace tactus::detail {

/// Deals a range of indices out to workers. Each lane begins with a share of its own, the same in every run, so that a
/// core's cache keeps what it worked on; then it helps with the others' shares.
class Lanes {
public:
    /// `workers` may be null.
    Lanes(Workers* workers, std::size_t mostIndices)
        : workers(workers),
          shares(workers != nullptr ? std::clamp<std::size_t>(workers->Count(), 1, mostIndices) : 1) {}

    [[nodiscard]] std::size_t Count() const { return shares.size(); }

    /// Calls `work(lane, first, end)` for short ranges that cover the indices. No two calls at once have the same lane,
    /// and none may throw.
    template <class Work>
    void Run(std::size_t indices, Work work) {
        constexpr std::size_t longestRange = 64, rangesInShare = 8;
        const std::size_t lanes = Count();
        const std::size_t length = std::clamp<std::size_t>(indices / lanes / rangesInShare, 1, longestRange);
        if (lanes == 1) {
            for (std::size_t first = 0; first < indices; first += longestRange)
                work(0, first, std::min(first + longestRange, indices));
            return;
        }
        for (std::size_t lane = 0; lane < lanes; ++lane)
            shares[lane].next.store(indices * lane / lanes, std::memory_order_relaxed);
        auto job = [&](std::size_t lane) {
            for (std::size_t turn = 0; turn < lanes; ++turn) {
                const std::size_t share = (lane + turn) % lanes, end = indices * (share + 1) / lanes;
                for (std::size_t first = Take(share, length); first < end; first = Take(share, length))
                    work(lane, first, std::min(first + length, end));
            }
        };
        workers->Run(
            lanes, [](void* context, std::size_t lane) noexcept { (*static_cast<decltype(job)*>(context))(lane); },
            &job);
    }

private:
    struct alignas(64) Share {
        std::atomic<std::size_t> next;
    };

    std::size_t Take(std::size_t share, std::size_t length) {
        return shares[share].next.fetch_add(length, std::memory_order_relaxed);
    }

    Workers* workers;
    std::vector<Share> shares;
};

}  // namespace tactus::detail
