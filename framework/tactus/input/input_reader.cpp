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

void InputReader::UsesKeys(std::initializer_list<Key> keys) const {
    if (detail::AskedLog* const asked = log->Asked()) [[unlikely]] {
        for (const Key key : keys) asked->NoteKey(key);
    }
}

void InputReader::UsesText() const {
    if (detail::AskedLog* const asked = log->Asked()) asked->NoteText();
}

bool InputReader::Pressed(Key key) const {
    UsesKeys({key});
    return log->HasInBatch(Event::Kind::Press, key, player, user);
}

bool InputReader::Released(Key key) const {
    UsesKeys({key});
    return log->HasInBatch(Event::Kind::Release, key, player, user);
}

bool InputReader::Held(Key key) const {
    UsesKeys({key});
    return IsDown(key);
}

bool InputReader::IsDown(Key key) const {
    if (user.horizon == detail::blockedHorizon) return false;
    const auto holds = [&](const detail::PlayerState& state) {
        return std::ranges::find(state.held, key) != state.held.end();
    };
    if (player == anyPlayer) {
        if (std::ranges::any_of(log->State().players, holds)) return true;
    } else if (const detail::PlayerState* state = FindPlayer(*log, player); state != nullptr && holds(*state)) {
        return true;
    }
    return log->HasInBatch(Event::Kind::Press, key, player, user);
}

double InputReader::Control(std::string_view name) const {
    const detail::Controls& controls = log->GetControls();
    const detail::ControlRange& range = FindControl(controls.Declared(), name);
    if (detail::AskedLog* const asked = log->Asked()) [[unlikely]]
        asked->NoteControl(static_cast<std::size_t>(&range - controls.Declared().data()));
    const bool isAtRest = controls.State().empty() || user.horizon == detail::blockedHorizon;
    return isAtRest ? range.Rest() : controls.ValueOf(range, player);
}

std::string InputReader::Text() const {
    UsesText();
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

void Action::Use(const InputReader& input) const {
    if (!keys.empty()) input.UsesKeys({keys.front()});
}

bool Action::Pressed(const InputReader& input) const {
    Use(input);
    return std::ranges::any_of(
        keys, [&](Key key) { return input.log->HasInBatch(Event::Kind::Press, key, input.player, input.user); });
}

bool Action::Released(const InputReader& input) const {
    Use(input);
    // InputReader::Held is also true of a key that went down and up again, so the last edge decides.
    bool released = false;
    for (const Key key : keys) {
        bool down = input.IsDown(key);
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
    Use(input);
    return std::ranges::any_of(keys, [&](Key key) { return input.IsDown(key); });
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
    for (const Action* action : {&left, &right, &up, &down}) action->Use(input);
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
