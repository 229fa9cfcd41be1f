#include <algorithm>
#include <limits>

#include <tactus/input/input_log.hpp>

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

}  // namespace tactus
