#include <bit>
#include <cmath>
#include <utility>

#include <tactus/core/text.hpp>
#include <tactus/input/input_reader.hpp>
#include <tactus/input/input_state.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {

void EventHistory::Add(Event&& event, std::uint64_t order) {
    // Enough for a press and a release of every key.
    constexpr std::size_t mostCompared = 256;
    for (std::size_t back = 1; back <= std::min(events.size(), mostCompared); ++back) {
        const Event& earlier = events[events.size() - back];
        if (earlier.at != event.at) break;
        if (earlier == event) return entries.push_back({order, dropped + events.size() - back});
    }
    if (events.full()) events.set_capacity(2 * events.size() + 1);
    entries.push_back({order, dropped + events.size()});
    events.push_back(std::move(event));
}

void EventHistory::KeepNewest(std::uint64_t count) {
    if (count == entries.size()) return;
    entries.erase(entries.begin(), entries.end() - static_cast<std::ptrdiff_t>(count));
    const std::uint64_t unused =
        entries.empty() ? events.size() : std::ranges::min(entries, {}, &Entry::event).event - dropped;
    events.erase_begin(static_cast<std::size_t>(unused));
    dropped += unused;
}

void EventHistory::Save(std::vector<LoggedEvent>& logged) const {
    logged.resize(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        logged[index].event = Back(entries.size() - index).event;
        logged[index].order = entries[index].order;
    }
}

void EventHistory::Load(const std::vector<LoggedEvent>& logged) {
    KeepNewest(0);
    for (const auto& [event, order] : logged) {
        Validate(event);
        Add(Event{event}, order);
    }
}

namespace {

using ControlKey = std::pair<std::string_view, int>;

ControlKey KeyOfControl(const SetControl& control) { return {control.name, control.player}; }

/// Names are short, and calling memcmp would take longer than comparing them.
bool IsSameName(std::string_view one, std::string_view other) {
    return one.size() == other.size() && std::mismatch(one.begin(), one.end(), other.begin()).first == one.end();
}

/// Among a few, comparing for equality is faster than a binary search. Gives the end if there is none.
auto FindSet(auto& values, std::string_view name, int player) {
    constexpr std::size_t few = 8;
    auto place = values.size() <= few ? values.begin()
                                      : std::ranges::lower_bound(values, ControlKey{name, player}, {}, KeyOfControl);
    const auto last = place + std::min<std::ptrdiff_t>(few, values.end() - place);
    while (place != last && !((place->player == player || player == anyPlayer) && IsSameName(place->name, name)))
        ++place;
    return place != last ? place : values.end();
}

[[noreturn]] void RefuseControl(const std::vector<ControlRange>& declared, std::string_view name) {
    std::vector<std::string> names(declared.size());
    std::ranges::transform(declared, names.begin(), &ControlRange::name);
    throw InputError(UnknownName("control", name, names));
}

}  // namespace

const ControlRange& FindControl(const std::vector<ControlRange>& declared, std::string_view name) {
    for (const ControlRange& range : declared) {
        if (IsSameName(range.name, name)) return range;
    }
    RefuseControl(declared, name);
}

SetControl& Controls::PlaceOf(const std::string& name, int player) {
    if (const auto known = FindSet(values, name, player); known != values.end()) [[likely]]
        return *known;
    return *values.insert(std::ranges::lower_bound(values, ControlKey{name, player}, {}, KeyOfControl), {name, player});
}

void Controls::Track(const Event& event) {
    if (LosesKeys(event))
        std::erase_if(values, [&](const SetControl& control) { return control.player == event.player; });
    if (event.kind != Event::Kind::Control) return;
    PlaceOf(event.name, event.player).value = FindControl(*declared, event.name).Clamp(event.Value());
}

double Controls::ValueOf(const ControlRange& range, int player) const {
    const std::string& name = range.name;
    double value = range.Rest();
    for (auto place = FindSet(values, name, player); place != values.end();) {
        // The range may have changed since a snapshot was saved.
        const double own = range.Clamp(place->value);
        if (std::abs(own) > std::abs(value)) value = own;
        if (player != anyPlayer || ++place == values.end() || place->name != name) break;
    }
    return value;
}

void Controls::ExpectOrder() const {
    const auto isNan = [](const SetControl& control) { return std::isnan(control.value); };
    if (!std::ranges::is_sorted(values, {}, KeyOfControl) || std::ranges::any_of(values, isNan))
        throw FormatError("its controls do not fit together");
}

const std::vector<PlayerInfo>& Roster::Players() const {
    static const std::vector<PlayerInfo> alone(1);
    return players ? *players : alone;
}

void Roster::Track(const Event& event) {
    if (!players) players = std::vector{Players()};
    std::erase_if(*players, [&](const PlayerInfo& player) { return player.number == event.player; });
    if (event.kind == Event::Kind::Join)
        players->insert(std::ranges::upper_bound(*players, event.player, {}, &PlayerInfo::number),
                        {event.player, event.name});
}

void Roster::Load(std::vector<PlayerInfo> stored) {
    for (int last = 0; const PlayerInfo& player : stored) {
        if (player.number <= std::exchange(last, player.number) || last > limits::players)
            throw FormatError("its players do not fit together");
    }
    players = std::move(stored);
}

AskedInput AskedLog::Take() {
    AskedInput asked;
    for (std::size_t first = 0; std::atomic<std::uint64_t> & word : words) {
        for (std::uint64_t bits = word.load(std::memory_order_relaxed); bits != 0; bits &= bits - 1) {
            const std::size_t place = first + static_cast<std::size_t>(std::countr_zero(bits));
            if (place < firstControl) asked.keys.set(place);
            if (place >= firstControl && place < text) asked.controls.set(place - firstControl);
            asked.text = place == text;
        }
        word.store(0, std::memory_order_relaxed);
        first += 64;
    }
    return asked;
}

}  // namespace tactus::detail
