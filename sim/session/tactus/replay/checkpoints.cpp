#include <tactus/engine/simulation.hpp>
#include <tactus/replay/checkpoints.hpp>

namespace tactus::detail {

const Checkpoints::Checkpoint* Checkpoints::Before(Time instant) const {
    const auto after = kept.upper_bound(instant);
    return after != kept.begin() ? &std::prev(after)->second : nullptr;
}

void Checkpoints::Offer(const SceneManager& manager, std::uint64_t frame, Time goal) {
    constexpr std::size_t mostKept = 1024;
    // The gap between two is about this part of their distance from the goal.
    constexpr int fineness = 32;
    const Time now = manager.Now(), gap = (goal - now) / fineness;
    const Checkpoint* const before = Before(now);
    if ((before != nullptr && now - before->snapshot.Now() <= gap) || (now >= triedAt && now - triedAt < gap)) return;
    triedAt = now;
    const Snapshots& snapshots = SimulationOf(manager).snapshots;
    if (manager.HasQuit() || !snapshots.Blocker().empty() || !snapshots.Undeclared().empty()) return;
    Checkpoint& added = kept[now] = {manager.Save(), frame};
    // A buffer that has grown by doubling may be twice its content.
    const StateImage& image = Snapshots::ImageOf(added.snapshot);
    bytes += added.bytes = 2 * (image.bytes.Bytes().size() + image.parts.size() * sizeof(Part));
    while (bytes > limits::checkpointBytes || kept.size() > mostKept) DropOne(goal);
}

// The one to go is the one whose loss leaves the smallest gap for its distance from the goal.
void Checkpoints::DropOne(Time goal) {
    auto least = kept.begin();
    double leastGap = std::numeric_limits<double>::infinity();
    for (auto one = std::next(kept.begin()); one != kept.end() && std::next(one) != kept.end(); ++one) {
        const double gap = ToSeconds(std::next(one)->first - std::prev(one)->first) /
                           ToSeconds(std::chrono::abs(goal - one->first) + 1ns);
        if (gap < leastGap) std::tie(least, leastGap) = std::pair{one, gap};
    }
    bytes -= least->second.bytes;
    kept.erase(least);
}

}  // namespace tactus::detail
