#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/input/event.hpp>
#include <tactus/scene/scene_manager.hpp>
#include <tactus/scene/settings.hpp>
#include <tactus/state/image.hpp>

namespace tactus::detail {

struct SnapshotContents {
    std::string game;
    std::chrono::nanoseconds now{};
    std::uint64_t seed = 0;
    std::shared_ptr<const Settings> settings;
    /// In the order they will arrive.
    std::vector<Event> pending;
    StateImage image;

    /// Game::classes of the simulation that saved it. One with the same, and the same edition, need not check it and
    /// can keep its nodes. Empty for one read from bytes.
    std::shared_ptr<const void> classes;
    Edition edition{};
};

class Simulation;
class StateParts;

/// The warnings from a restore, one sentence each.
struct RestoreNotes {
    [[nodiscard]] std::vector<std::string> All() && {
        upgrades.insert(upgrades.end(), awakeChanges.begin(), awakeChanges.end());
        return std::move(upgrades);
    }

    /// The fields that the game has gained or lost since the state was saved.
    std::vector<std::string> upgrades;
    /// The fields that an Awake changed after they were restored.
    std::vector<std::string> awakeChanges;
};

/// Hashes, saves and restores a whole simulation, and says when that cannot be done.
class Snapshots {
public:
    explicit Snapshots(Simulation& simulation);
    ~Snapshots();

    [[nodiscard]] std::uint64_t Hash();
    /// The first form reuses the image's memory.
    void Capture(StateImage& image);
    [[nodiscard]] StateImage Capture();
    /// Why what Capture gives now could not be restored; empty if it could.
    [[nodiscard]] std::string Blocker() const;
    /// A sentence for each class that was used and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

    void Save(Snapshot& snapshot);
    [[nodiscard]] static const StateImage& ImageOf(const Snapshot& snapshot) { return snapshot.Contents().image; }
    RestoreNotes Restore(const Snapshot& snapshot);
    /// For a keyframe. That has no settings and no waiting events, so the simulation keeps its own settings and drops
    /// its events.
    RestoreNotes Restore(const StateImage& image);
    /// Makes the simulation a new one, but for its observers and the program's own services, and calls `open` to load
    /// a scene.
    void Restart(const Settings& settings, const std::function<void()>& open);
    /// As Restart above, keeping the current settings except for the seed.
    void Restart(std::uint64_t seed, const std::function<void()>& open);

private:
    /// Made on first use. Throws inside a callback, where a step has only partly run.
    StateParts& Parts();
    void AdmitRestore();
    void AdoptSettings(std::shared_ptr<const Settings> settings, std::uint64_t seed);
    /// For an image that this simulation did not make. It keeps its own settings if none are given.
    RestoreNotes RestoreForeign(const StateImage& image, const Settings* settings);
    /// Loads an image that is known to be good, and calls every Awake. Returns what those changed.
    std::vector<std::string> Replace(const StateImage& image, bool reuse);
    /// Runs `work` as the callback "Restore", with no failure, frame, event or change left over from before.
    template <class Work>
    void Overwrite(bool toTheStart, Work work);
    std::vector<std::string> ChangesByAwake(const StateImage& restored);

    Simulation& simulation;
    std::unique_ptr<StateParts> parts;
};

}  // namespace tactus::detail
