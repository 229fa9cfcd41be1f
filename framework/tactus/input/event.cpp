#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/input/event.hpp>
#include <tactus/state/codec.hpp>
#include <tactus/state/containers.hpp>

namespace tactus {
namespace {

struct NamedKey {
    std::string_view name;
    Key key;
};

// A key's first entry is its own name.
// clang-format off
constexpr auto namedKeys = std::to_array<NamedKey>({
    {"space", Key::Space}, {"enter", Key::Enter}, {"escape", Key::Escape}, {"tab", Key::Tab},
    {"backspace", Key::Backspace}, {"up", Key::Up}, {"down", Key::Down}, {"left", Key::Left}, {"right", Key::Right},
    {"home", Key::Home}, {"end", Key::End}, {"pageup", Key::PageUp}, {"pagedown", Key::PageDown},
    {"insert", Key::Insert}, {"delete", Key::Delete}, {"shift", Key::Shift}, {"ctrl", Key::Ctrl}, {"alt", Key::Alt},
    {"apostrophe", Key::Apostrophe}, {"comma", Key::Comma}, {"minus", Key::Minus}, {"period", Key::Period},
    {"slash", Key::Slash}, {"semicolon", Key::Semicolon}, {"equal", Key::Equal}, {"leftbracket", Key::LeftBracket},
    {"backslash", Key::Backslash}, {"rightbracket", Key::RightBracket}, {"grave", Key::Grave},
    {"mouseleft", Key::MouseLeft}, {"mousemiddle", Key::MouseMiddle}, {"mouseright", Key::MouseRight},
    {"esc", Key::Escape}, {"return", Key::Enter}, {"del", Key::Delete}, {"control", Key::Ctrl},
    {"pgup", Key::PageUp}, {"pgdn", Key::PageDown}, {"equals", Key::Equal}, {"plus", Key::Equal}, {"+", Key::Equal},
});
// clang-format on

}  // namespace

std::string KeyName(Key key) {
    if ((key >= Key::A && key <= Key::Z) || (key >= Key::Digit0 && key <= Key::Digit9)) return {static_cast<char>(key)};
    if (key >= Key::F1 && key <= Key::F12) {
        return 'f' + std::to_string(static_cast<int>(key) - static_cast<int>(Key::F1) + 1);
    }
    const auto named = std::ranges::find(namedKeys, key, &NamedKey::key);
    return named == namedKeys.end() ? std::string{} : std::string{named->name};
}

namespace detail {

std::optional<Key> FindKey(std::string_view name) {
    const std::string lower = Lower(name);
    if (const auto named = std::ranges::find(namedKeys, lower, &NamedKey::name); named != namedKeys.end()) {
        return named->key;
    }
    if (lower.size() == 1 && lower[0] > ' ' && lower[0] <= '~' && !KeyName(static_cast<Key>(lower[0])).empty()) {
        return static_cast<Key>(lower[0]);
    }
    const auto number = lower.starts_with('f') ? ParseInteger<int>(std::string_view{lower}.substr(1)) : std::nullopt;
    if (number && *number >= 1 && *number <= 12) return static_cast<Key>(static_cast<int>(Key::F1) + *number - 1);
    return std::nullopt;
}

std::vector<std::string> KeyNames() {
    std::vector<std::string> names{"a to z", "0 to 9", "f1 to f12"};
    for (const auto& [name, key] : namedKeys) {
        if (KeyName(key) == name) names.emplace_back(name);
    }
    return names;
}

}  // namespace detail

Event Event::Press(Key key, Modifiers modifiers) { return {.kind = Kind::Press, .key = key, .modifiers = modifiers}; }
Event Event::Release(Key key, Modifiers modifiers) {
    return {.kind = Kind::Release, .key = key, .modifiers = modifiers};
}
Event Event::Repeat(Key key, Modifiers modifiers) { return {.kind = Kind::Repeat, .key = key, .modifiers = modifiers}; }
Event Event::Text(std::string text) { return {.kind = Kind::Text, .text = std::move(text)}; }
Event Event::MouseMove(int x, int y) { return {.kind = Kind::MouseMove, .position = {x, y}}; }
Event Event::Wheel(int notches, int x, int y) { return {.kind = Kind::Wheel, .position = {x, y}, .notches = notches}; }
Event Event::Resize(int width, int height) { return {.kind = Kind::Resize, .size = {width, height}}; }
Event Event::Focus() { return {.kind = Kind::Focus}; }
Event Event::Blur() { return {.kind = Kind::Blur}; }
Event Event::Join(std::string name) { return {.kind = Kind::Join, .name = std::move(name)}; }
Event Event::Leave() { return {.kind = Kind::Leave}; }

Event Event::MousePress(Key button, int x, int y, Modifiers modifiers) {
    return {.kind = Kind::Press, .key = button, .modifiers = modifiers, .position = {x, y}};
}

Event Event::MouseRelease(Key button, int x, int y, Modifiers modifiers) {
    return {.kind = Kind::Release, .key = button, .modifiers = modifiers, .position = {x, y}};
}

Event Event::Message(std::string name, std::string payload) {
    return {.kind = Kind::Message, .name = std::move(name), .text = std::move(payload)};
}

Event Event::Control(std::string name, double value) {
    return {
        .kind = Kind::Control, .name = std::move(name), .text = {reinterpret_cast<const char*>(&value), sizeof value}};
}

double Event::Value() const {
    double value = 0;
    if (kind == Kind::Control && text.size() == sizeof value) std::memcpy(&value, text.data(), sizeof value);
    return value;
}

Event Event::From(int otherPlayer) const {
    Event event = *this;
    event.player = otherPlayer;
    return event;
}

namespace detail {
namespace {

bool SetsOnlyItsOwnFields(const Event& event) {
    using enum Event::Kind;
    return (HasKey(event) || (event.key == Key::None && event.modifiers == Modifiers::None)) &&
           (HasPosition(event) || event.position == Point{}) && (event.kind == Resize || event.size == Size{}) &&
           (event.kind == Wheel || event.notches == 0) && (HasName(event) || event.name.empty()) &&
           (HasText(event) || event.text.empty());
}

[[noreturn]] void RefuseOutside(const char* what, int value, int least, int most) {
    throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
}

void ExpectWithin(const char* what, int value, int least, int most) {
    if (value < least || value > most) RefuseOutside(what, value, least, most);
}

}  // namespace

void Validate(const Event& event) {
    if (event.kind > Event::Kind::Control) throw Error("an event is of no known kind");
    if (!SetsOnlyItsOwnFields(event)) throw Error("an event sets a field that its kind does not use");
    if (HasKey(event) && KeyName(event.key).empty()) throw Error("a key event has no known key");
    if (!Has(Modifiers::Shift | Modifiers::Alt | Modifiers::Ctrl, event.modifiers))
        throw Error("a key event has an unknown modifier");
    ExpectWithin("a player's number", event.player, 1, limits::players);
    if (HasPosition(event)) {
        for (const int coordinate : {event.position.x, event.position.y})
            ExpectWithin("the mouse's position", coordinate, -limits::coordinate, limits::coordinate);
        ExpectWithin("a turn of the wheel", event.notches, -limits::coordinate, limits::coordinate);
    }
    if (event.kind == Event::Kind::Resize) {
        for (const int side : {event.size.width, event.size.height})
            ExpectWithin("the screen's size", side, 0, limits::coordinate);
    }
    if (event.kind == Event::Kind::Message && event.name.empty()) throw Error("a message needs a name");
    if (event.kind == Event::Kind::Control && (event.text.size() != sizeof(double) || std::isnan(event.Value())))
        throw Error("a control's value must be a number, and not NaN");
    if (event.name.size() > limits::nameBytes)
        throw Error(fmt::format("a name can have at most {} bytes", limits::nameBytes));
    if (event.text.size() > limits::eventBytes) {
        throw Error(fmt::format("an event's text can have at most {} MiB", limits::eventBytes / limits::mebibyte));
    }
}

namespace {

/// Visits the fields that the event's kind uses, in the order they are stored.
void ForEachUsedField(auto& event, auto whole, auto narrow) {
    using enum Event::Kind;
    whole(event.kind);
    narrow(event.player, std::uint8_t{});
    if (HasKey(event)) {
        whole(event.key);
        whole(event.modifiers);
    }
    if (HasPosition(event)) {
        narrow(event.position.x, std::int16_t{});
        narrow(event.position.y, std::int16_t{});
    }
    if (event.kind == Resize) {
        narrow(event.size.width, std::int16_t{});
        narrow(event.size.height, std::int16_t{});
    }
    if (event.kind == Wheel) narrow(event.notches, std::int16_t{});
    if (HasName(event)) whole(event.name);
    if (HasText(event)) whole(event.text);
}

}  // namespace

void WriteEventBody(ByteWriter& writer, const Event& event) {
    ForEachUsedField(
        event, [&](const auto& field) { Write(writer, field); },
        [&]<class Stored>(int field, Stored /*type*/) { writer.Put(static_cast<Stored>(field)); });
}

Event ReadEventBody(ByteReader& reader) {
    Event event;
    ForEachUsedField(
        event, [&](auto& field) { Read(reader, field); },
        [&]<class Stored>(int& field, Stored /*type*/) { field = reader.Get<Stored>(); });
    Validate(event);
    return event;
}

void EventList::Add(const Event& event) {
    entries.push_back({event.at, bodies.Bytes().size()});
    WriteEventBody(bodies, event);
}

void EventList::SortByInstant() {
    const auto order = [](const Entry& entry) { return std::pair{entry.at, entry.offset}; };
    if (!std::ranges::is_sorted(entries, {}, order)) std::ranges::sort(entries, {}, order);
}

void EventList::Postpone(std::chrono::nanoseconds delay, const std::vector<Event>& first) {
    for (Entry& entry : entries) entry.at = std::min(entry.at, limits::timelineEnd - delay) + delay;
    for (const Event& event : first) Add(event), entries.back().at = delay;
    std::ranges::rotate(entries, entries.end() - std::ssize(first));
}

Event EventList::At(std::size_t index) const {
    ByteReader reader{bodies.Bytes().substr(entries[index].offset)};
    Event event = ReadEventBody(reader);
    event.at = entries[index].at;
    return event;
}

std::size_t EventList::CountUpTo(std::chrono::nanoseconds instant) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(entries, instant, {}, &Entry::at) - entries.begin());
}

std::vector<Event> EventList::First(std::size_t count) const {
    std::vector<Event> events;
    events.reserve(count);
    while (events.size() < count) events.push_back(At(events.size()));
    return events;
}

bool EventQueue::ComesLater(const Entry& left, const Entry& right) {
    return left.event.at != right.event.at ? left.event.at > right.event.at : left.order > right.order;
}

void EventQueue::Push(Event&& event) {
    if (heap.size() + LeftInScript() >= limits::pendingEvents) {
        throw Error(fmt::format("at most {} events can wait for their instant", limits::pendingEvents));
    }
    next = std::min(next, event.at.count());
    heap.emplace_back(std::move(event), pushed++);
    if (heap.size() > 1) std::ranges::push_heap(heap, ComesLater);
}

void EventQueue::Follow(std::shared_ptr<const EventList> list, Instant earliest) {
    script = std::move(list);
    scriptIndex = 0;
    scriptStart = earliest;
    next = NextInScript();
}

Event EventQueue::PopFromScript() {
    Event event = script->At(scriptIndex++);
    event.at = std::chrono::nanoseconds{next};
    return event;
}

Event EventQueue::Pop() {
    Event event;
    PopInto([&](Event&& first) { event = std::move(first); });
    return event;
}

void EventQueue::Save(std::vector<Event>& events) const {
    events.clear();
    if (arriving != nullptr) events.push_back(*arriving);
    for (EventQueue rest = *this; rest.next != neverDue;) events.push_back(rest.Pop());
}

void EventQueue::Load(const std::vector<Event>& events, Instant now) {
    heap.clear();
    script.reset();
    next = neverDue;
    for (Event event : events) {
        event.at = std::max(event.at, std::chrono::nanoseconds{now});
        Push(std::move(event));
    }
}

}  // namespace detail
}  // namespace tactus
