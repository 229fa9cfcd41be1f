#include <array>

#include <tactus/analysis/random_input.hpp>
#include <tactus/engine/simulation.hpp>

namespace tactus::detail {
namespace {

template <class Items>
auto PickOne(Rng& rng, const Items& items) {
    return *std::next(items.begin(), rng.Int(0, std::ssize(items) - 1));
}

}  // namespace

RandomInput::RandomInput(std::uint64_t seed, std::set<Key> excluded) : rng(seed), excluded(std::move(excluded)) {}

void RandomInput::GenerateInput(SceneManager& manager, const PlannedFrame& frame, std::vector<Event>& events) {
    for (nextAt = std::max(nextAt, manager.Now() + 1ns); nextAt <= frame.end;) {
        NoteAskedKeys(manager);
        for (Event& event : Act(manager.GetGame())) events.emplace_back(std::move(event)).at = nextAt;
        // Mostly as fast as a frantic player, with a rest now and then.
        const int longestGap = rng.Chance(0.02) ? 2'000'000 : 120'000;
        nextAt += 1us * rng.Int(1, longestGap);
    }
}

void RandomInput::NoteAskedKeys(SceneManager& manager) {
    const std::bitset<256> latest = SimulationOf(manager).input.TakeAskedKeys();
    std::vector<Key> keys;
    for (std::size_t code = 0; code < latest.size(); ++code) {
        if (latest[code] && !KeyName(static_cast<Key>(code)).empty()) keys.push_back(static_cast<Key>(code));
    }
    if (!keys.empty()) asked = std::move(keys);
}

Key RandomInput::ChooseKey() {
    // Widgets read events, and ask about no key.
    constexpr std::array usual{Key::Up,    Key::Down,  Key::Left,      Key::Right,
                               Key::Enter, Key::Space, Key::Backspace, Key::Tab};
    if (!asked.empty() && rng.Chance(0.55)) return PickOne(rng, asked);
    if (rng.Chance(0.7)) return PickOne(rng, usual);
    for (;;) {
        const auto key = static_cast<Key>(rng.Int(1, 255));
        if (!KeyName(key).empty()) return key;
    }
}

std::vector<Event> RandomInput::Strike(Key key, bool keepsHeld) {
    // Escape mostly leads away from the scene.
    if (excluded.contains(key) || (key == Key::Escape && rng.Chance(0.9))) return {};
    const int x = rng.Int(0, std::max(screen.width - 1, 0));
    const int y = rng.Int(0, std::max(screen.height - 1, 0));
    const Event press = IsMouseButton(key) ? Event::MousePress(key, x, y) : Event::Press(key);
    const Event release = IsMouseButton(key) ? Event::MouseRelease(key, x, y) : Event::Release(key);
    if (held.erase(key) > 0) return {release};
    if (!keepsHeld) return {press, release};
    held.insert(key);
    return {press};
}

// Faults gather at the ends of a range, and at rest.
Event RandomInput::MoveControl(const ControlRange& control) {
    const double share = rng.Real();
    const double between = control.least * (1 - share) + control.most * share;
    return Event::Control(control.name,
                          PickOne(rng, std::array{control.least, control.most, control.Rest(), between, between}));
}

std::vector<Event> RandomInput::Act(const Game& game) {
    if (!game.Controls().empty() && rng.Chance(0.3)) return {MoveControl(PickOne(rng, game.Controls()))};
    if (!game.Messages().empty() && rng.Chance(0.15)) return {PickOne(rng, game.Messages())};
    constexpr std::array texts{"a", "Kim", "하나", "7", " ", "e\xCC\x81", "\x1B[2J", "=1+1\n"};
    constexpr std::array<Size, 6> sizes{{{80, 24}, {80, 24}, {120, 40}, {200, 60}, {10, 3}, {0, 0}}};
    const int roll = rng.Int(0, 199);
    if (roll < 20 && !held.empty()) return Strike(PickOne(rng, held), false);
    if (roll < 170) return Strike(ChooseKey(), roll < 45);
    if (roll < 178) return Strike(Key::MouseLeft, roll < 172);
    if (roll < 184) return {Event::Text(PickOne(rng, texts))};
    const int x = rng.Int(0, screen.width);
    const int y = rng.Int(0, screen.height);
    if (roll < 193) return {Event::MouseMove(x, y)};
    if (roll < 195) return {Event::Wheel(roll % 2 == 0 ? 1 : -1, x, y)};
    if (roll < 196) {
        screen = PickOne(rng, sizes);
        return {Event::Resize(screen.width, screen.height)};
    }
    const std::array others{Event::Join("Lee"),      Event::Leave(), Event::Press(Key::Right),
                            Event::Press(Key::Down), Event::Blur(),  Event::Focus()};
    const int player = rng.Int(2, 5);
    return {PickOne(rng, others).From(player)};
}

}  // namespace tactus::detail
