#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <tactus/engine/state_parts.hpp>
#include <tactus/engine/stepper.hpp>
#include <tactus/scene/snapshot.hpp>

namespace tactus::detail {

/// Hashes, saves and restores a whole simulation, and says when that cannot be done.
class Snapshots {
public:
    Snapshots(World& world, Changer& changer, Stepper& stepper) : world(world), changer(changer), stepper(stepper) {}

    [[nodiscard]] std::uint64_t Hash() { return Parts().Hash(); }
    void Capture(StateImage& image) { Parts().Capture(image); }
    /// Why what Capture gives now could not be restored; empty if it could.
    [[nodiscard]] std::string Blocker() const;
    /// A sentence for each class that was used and leaves TACTUS_STATE out.
    [[nodiscard]] std::vector<std::string> Undeclared() const;

    /// These two are SceneManager's.
    void Save(Snapshot& snapshot);
    std::vector<std::string> Restore(const Snapshot& snapshot);
    /// These two are Playback's.
    std::vector<std::string> Restore(const StateImage& image);
    void Restart(const Settings& settings, const std::function<void()>& open);
    /// The same, with the settings that it has but for the seed.
    void Restart(std::uint64_t seed, const std::function<void()>& open);

private:
    /// Made on first use. Throws inside a callback, where a step has only partly run.
    StateParts& Parts();
    void AdmitRestore();
    void AdoptSettings(std::shared_ptr<const Settings> settings, std::uint64_t seed);
    /// For an image that this simulation did not make. It keeps its own settings if none are given.
    std::vector<std::string> RestoreForeign(const StateImage& image, const Settings* settings);
    /// Loads an image that is known to be good, and calls every Awake. Returns what those changed.
    std::vector<std::string> Replace(const StateImage& image, bool reuse);
    /// Runs `work` as the callback "Restore", with no failure, frame, event or change left over from before.
    template <class Work>
    void Overwrite(bool toTheStart, Work work);
    std::vector<std::string> ChangesByAwake(const StateImage& restored);

    World& world;
    Changer& changer;
    Stepper& stepper;
    struct Memory {
        explicit Memory(World& world) : parts(world) {}

        StateParts parts;
        StateImage awoken;
    };
    std::unique_ptr<Memory> memory;
};

}  // namespace tactus::detail
