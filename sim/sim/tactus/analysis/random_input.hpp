#pragma once

#include <set>

#include <tactus/analysis/scenario.hpp>
#include <tactus/math/rng.hpp>

namespace tactus::detail {

/// Seeded input for any scene. It favours the keys that the scene has lately asked about, which is how it gets through
/// a sequence that blind chance would not.
class RandomInput {
public:
    RandomInput(std::uint64_t seed, std::set<Key> excluded);

    /// Adds the events of the frame that is about to run.
    void GenerateInput(SceneManager& manager, const PlannedFrame& frame, std::vector<Event>& events);

private:
    void NoteAskedKeys(SceneManager& manager);
    Key ChooseKey();
    std::vector<Event> Act(const Game& game);
    Event MoveControl(const ControlRange& control);
    std::vector<Event> Strike(Key key, bool keepsHeld);

    Rng rng;
    std::set<Key> excluded;
    /// Of the last steps that asked about any.
    std::vector<Key> asked;
    std::set<Key> held;
    Size screen{80, 24};
    std::chrono::nanoseconds nextAt{};
};

}  // namespace tactus::detail
