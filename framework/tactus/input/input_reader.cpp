#include <algorithm>
#include <limits>

#include <tactus/input/input_log.hpp>
#include <tactus/input/input_reader.hpp>

namespace tactus {
namespace {

/// Null until the player's first event.
const detail::PlayerState* FindPlayer(const detail::InputLog& log, int player) {
    const auto index = static_cast<std::size_t>(std::max(player, 1) - 1);
    return index < log.State().players.size() ? &log.State().players[index] : nullptr;
}

}  // namespace

detail::InputPlace InputReader::Start() const { return log->BatchStart(user.scene, user.node); }

const Event* InputReader::Next(detail::InputPlace& place) const {
    while (place != log->End()) {
        const auto [event, order] = log->Take(place);
        if (player != anyPlayer && event.player != player) continue;
        if (order >= user.horizon || !detail::IsPassing(event)) return &event;
    }
    return nullptr;
}

bool InputReader::Saw(Event::Kind kind, Key key) const {
    log->NoteAsked(key);
    if (!log->MayHaveInBatch(key)) return false;
    return std::ranges::any_of(Events(), [&](const Event& event) { return event.kind == kind && event.key == key; });
}

bool InputReader::Held(Key key) const {
    const auto holds = [&](const detail::PlayerState& state) { return std::ranges::binary_search(state.held, key); };
    if (user.horizon == detail::blockedHorizon) return false;
    if (Pressed(key)) return true;
    if (player == anyPlayer) return std::ranges::any_of(log->State().players, holds);
    const detail::PlayerState* state = FindPlayer(*log, player);
    return state != nullptr && holds(*state);
}

double InputReader::Control(std::string_view name) const {
    return log->GetControls().ValueOf(name, player, user.horizon == detail::blockedHorizon);
}

std::string InputReader::Text() const {
    std::string text;
    for (const Event& event : Events()) {
        if (event.kind == Event::Kind::Text) text += event.text;
    }
    return text;
}

int InputReader::Wheel() const {
    constexpr int most = std::numeric_limits<int>::max() / 2;
    int notches = 0;
    for (const Event& event : Events()) notches = std::clamp(notches + event.notches, -most, most);
    return notches;
}

Point InputReader::Mouse() const {
    const detail::PlayerState* state = FindPlayer(*log, player);
    return state != nullptr ? state->mouse : Point{};
}

Size InputReader::ScreenSize() const {
    const detail::PlayerState* state = FindPlayer(*log, player);
    return state != nullptr ? state->screen : detail::PlayerState{}.screen;
}

bool Action::Pressed(const InputReader& input) const {
    return std::ranges::any_of(keys, [&](Key key) { return input.Pressed(key); });
}

bool Action::Released(const InputReader& input) const {
    // InputReader::Held is also true of a key that went down and up again, so the last edge decides.
    bool released = false;
    for (const Key key : keys) {
        bool down = input.Held(key);
        for (const Event& event : input.Events()) {
            if (event.key != key || event.kind == Event::Kind::Repeat) continue;
            down = event.kind == Event::Kind::Press;
            released = released || !down;
        }
        if (down) return false;
    }
    return released;
}

bool Action::Held(const InputReader& input) const {
    return std::ranges::any_of(keys, [&](Key key) { return input.Held(key); });
}

bool Action::Matches(const Event& event) const {
    return (event.kind == Event::Kind::Press || event.kind == Event::Kind::Repeat) &&
           std::ranges::find(keys, event.key) != keys.end();
}

std::string Action::Hint() const {
    std::string hint;
    for (const Key key : keys) hint += (hint.empty() ? "" : "/") + KeyName(key);
    return hint + ' ' + name;
}

Point Axis::Held(const InputReader& input) const {
    return {int{right.Held(input)} - int{left.Held(input)}, int{down.Held(input)} - int{up.Held(input)}};
}

Point Axis::Tapped(const InputReader& input) const {
    Point direction;
    for (const Event& event : input.Events()) {
        if (left.Matches(event)) direction = {-1, 0};
        if (right.Matches(event)) direction = {1, 0};
        if (up.Matches(event)) direction = {0, -1};
        if (down.Matches(event)) direction = {0, 1};
    }
    return direction;
}

}  // namespace tactus
