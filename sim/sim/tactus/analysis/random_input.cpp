#include <algorithm>

#include <tactus/analysis/random_input.hpp>
#include <tactus/engine/simulation.hpp>

namespace tactus::detail {
namespace {

template <class Items>
auto PickOne(Rng& rng, const Items& items) {
    return *std::next(items.begin(), rng.Int(0, std::ssize(items) - 1));
}

/// The keys of a scene that asks about none, since it reads the events themselves.
constexpr std::array usualKeys{Key::Up,    Key::Down,  Key::Left,      Key::Right,
                               Key::Enter, Key::Space, Key::Backspace, Key::Tab};

/// The key that would only cancel this one. The four arrows are numbered in pairs.
Key OppositeOf(Key key) {
    return key >= Key::Up && key <= Key::Right ? static_cast<Key>(static_cast<unsigned>(key) ^ 1U) : Key::None;
}

}  // namespace

Burst RandomInput::NextBurst(const Game& game, Style style, const std::vector<Burst::HeldKey>& heldBefore) {
    Burst burst{static_cast<std::uint32_t>(rng.Int(4, 32))};
    if (style == Style::Frantic) {
        for (std::uint32_t frame = 0; frame < burst.frames; frame += static_cast<std::uint32_t>(rng.Int(1, 7))) {
            for (Event& event : Act(game)) burst.events.emplace_back(frame, std::move(event));
        }
        return burst;
    }
    if (style == Style::Holding) return NextHold(game, std::move(burst), heldBefore);
    if (style == Style::Stepping) burst.frames = 1;
    const bool allowsEscape = rng.Chance(0.1);
    const auto gap = static_cast<std::uint32_t>(rng.Chance(0.7) ? rng.Int(1, 2) : rng.Int(3, 10));
    std::optional<Burst::HeldKey> key = ChooseStroke(allowsEscape);
    for (std::uint32_t frame = 0; frame < burst.frames; frame += gap) {
        if (rng.Chance(0.45)) key = ChooseStroke(allowsEscape);
        AddSteadyEvent(game, burst, frame);
        if (!key) continue;
        burst.events.emplace_back(frame, Event::Press(key->key).From(key->player));
        burst.events.emplace_back(frame, Event::Release(key->key).From(key->player));
    }
    return burst;
}

Burst RandomInput::NextHold(const Game& game, Burst burst, const std::vector<Burst::HeldKey>& heldBefore) {
    std::ranges::copy_if(heldBefore, std::back_inserter(burst.held), [&](auto /*key*/) { return rng.Chance(0.55); });
    const bool allowsEscape = rng.Chance(0.1);
    for (int count = players * rng.Int(0, 8) / 2; count > 0; --count) {
        const std::optional<Burst::HeldKey> key = ChooseStroke(allowsEscape);
        if (!key || std::ranges::count(burst.held, *key) > 0) continue;
        std::erase(burst.held, Burst::HeldKey{key->player, OppositeOf(key->key)});
        burst.held.push_back(*key);
    }
    // A key that stays down may be struck again, as for a second jump.
    for (const Burst::HeldKey& key : heldBefore) {
        if (std::ranges::count(burst.held, key) == 0 || !rng.Chance(0.6)) continue;
        burst.events.emplace_back(0, Event::Release(key.key).From(key.player));
        burst.events.emplace_back(0, Event::Press(key.key).From(key.player));
    }
    AddSteadyEvent(game, burst, 0);
    return burst;
}

std::optional<Burst::HeldKey> RandomInput::ChooseStroke(bool allowsEscape) {
    const Burst::HeldKey key{rng.Int(1, players), ChooseKey(0.93)};
    const bool isUsable = !IsMouseButton(key.key) && !Avoids(key.key) && (key.key != Key::Escape || allowsEscape);
    return isUsable ? std::optional{key} : std::nullopt;
}

std::vector<Key> RandomInput::KeysToTry() const {
    std::vector<Key> keys = asked;
    std::erase_if(keys, [&](Key key) { return IsMouseButton(key) || key == Key::Escape || excluded.contains(key); });
    if (keys.size() <= 2) keys.insert(keys.end(), usualKeys.begin(), usualKeys.end());
    return keys;
}

/// Now and then it moves a control, sends a message, clicks or types. A game that asks about no key gets more of these.
void RandomInput::AddSteadyEvent(const Game& game, Burst& burst, std::uint32_t frame) {
    const int player = rng.Int(1, players);
    const auto add = [&](const Event& event) { burst.events.emplace_back(frame, event.From(player)); };
    for (std::size_t count = std::min<std::size_t>(game.Controls().size(), 4); count > 0; --count) {
        if (rng.Chance(0.5)) add(MoveControl(PickOne(rng, game.Controls())));
    }
    if (!game.Messages().empty() && rng.Chance(0.25)) add(PickOne(rng, game.Messages()));
    if (rng.Chance(asked.empty() || std::ranges::any_of(asked, IsMouseButton) ? 0.5 : 0.04)) {
        const int x = rng.Int(0, screen.width - 1), y = rng.Int(0, screen.height - 1);
        const Key button = rng.Chance(0.85) ? Key::MouseLeft : Key::MouseRight;
        add(Event::MousePress(button, x, y));
        add(Event::MouseRelease(button, x, y));
    }
    if (rng.Chance(0.02)) add(Event::Text("Kim"));
}

// Escape mostly leads away from the scene.
bool RandomInput::Avoids(Key key) { return excluded.contains(key) || (key == Key::Escape && rng.Chance(0.9)); }

void RandomInput::GenerateInput(SceneManager& manager, const PlannedFrame& frame, std::vector<Event>& events) {
    for (nextAt = std::max(nextAt, manager.Now() + 1ns); nextAt <= frame.end;) {
        NoteAskedKeys(SimulationOf(manager).input.TakeAsked().keys);
        for (Event& event : Act(manager.GetGame())) events.emplace_back(std::move(event)).at = nextAt;
        // Mostly as fast as a frantic player, with a rest now and then.
        const int longestGap = rng.Chance(0.02) ? 2'000'000 : 120'000;
        nextAt += 1us * rng.Int(1, longestGap);
    }
}

void RandomInput::NoteAskedKeys(const KeySet& keys) {
    if (keys.any()) asked.clear();
    for (std::size_t code = 0; keys.any() && code < keys.size(); ++code) {
        if (keys[code] && !KeyName(static_cast<Key>(code)).empty()) asked.push_back(static_cast<Key>(code));
    }
}

Key RandomInput::ChooseKey(double shareOfAsked) {
    // A scene that asks about only a key or two, such as the one that pauses it, is mostly steered in another way.
    if (!asked.empty() && rng.Chance(asked.size() > 2 ? shareOfAsked : 0.55)) return PickOne(rng, asked);
    if (rng.Chance(0.7)) return PickOne(rng, usualKeys);
    for (;;) {
        const auto key = static_cast<Key>(rng.Int(1, 255));
        if (!KeyName(key).empty()) return key;
    }
}

std::vector<Event> RandomInput::Strike(Key key, bool keepsHeld) {
    if (Avoids(key)) return {};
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
    if (roll < 170) return Strike(ChooseKey(0.55), roll < 45);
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
    const int player = rng.Int(players + 1, players + 4);
    if (player > limits::players) return {};
    return {PickOne(rng, others).From(player)};
}

}  // namespace tactus::detail
