#pragma once

#include <bitset>
#include <set>

#include <tactus/analysis/scenario.hpp>
#include <tactus/math/rng.hpp>

namespace tactus::detail {

/// A few frames of input.
struct Burst {
    struct HeldKey {
        int player = 1;
        Key key = Key::None;
        bool operator==(const HeldKey&) const = default;
    };

    std::uint32_t frames = 0;
    /// The keys that are down throughout. Any others that the burst before held are released as this one begins.
    std::vector<HeldKey> held{};
    /// Each with the number of its frame in the burst, from 0.
    std::vector<std::pair<std::uint32_t, Event>> events{};
};

/// Seeded input for any scene. It favours the keys that the scene has lately asked about, which is how it gets through
/// a sequence that blind chance would not.
class RandomInput {
public:
    enum class Style : std::uint8_t {
        /// Keys and controls stay as they are for a while, as in running and jumping.
        Holding,
        /// Many short strokes, as on a grid or in a menu.
        Tapping,
        /// One stroke, as in a puzzle where one wrong move spoils the position.
        Stepping,
        /// Every kind of event at a frantic pace, with resizes, and other players who come and go.
        Frantic
    };

    RandomInput(std::uint64_t seed, std::set<Key> excluded, int players = 1)
        : rng(seed), excluded(std::move(excluded)), players(players) {}

    /// Does nothing if the scene has asked about no key.
    void NoteAskedKeys(const KeySet& keys);
    /// The keys that may move the player; never none.
    [[nodiscard]] std::vector<Key> KeysToTry() const;
    Burst NextBurst(const Game& game, Style style, const std::vector<Burst::HeldKey>& heldBefore);
    /// Adds frantic events for the frame that is about to run.
    void GenerateInput(SceneManager& manager, const PlannedFrame& frame, std::vector<Event>& events);

private:
    Burst NextHold(const Game& game, Burst burst, const std::vector<Burst::HeldKey>& heldBefore);
    /// Nothing for a key that is to be left alone.
    std::optional<Burst::HeldKey> ChooseStroke(bool allowsEscape);
    Key ChooseKey(double shareOfAsked);
    bool Avoids(Key key);
    void AddSteadyEvent(const Game& game, Burst& burst, std::uint32_t frame);
    std::vector<Event> Act(const Game& game);
    Event MoveControl(const ControlRange& control);
    std::vector<Event> Strike(Key key, bool keepsHeld);

    Rng rng;
    std::set<Key> excluded;
    int players;
    /// The keys that the scene queried in the last steps that queried any.
    std::vector<Key> asked;
    /// The keys that frantic input has left down.
    std::set<Key> held;
    Size screen{80, 24};
    std::chrono::nanoseconds nextAt{};
};

}  // namespace tactus::detail
