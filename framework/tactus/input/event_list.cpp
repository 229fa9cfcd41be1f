#include <algorithm>
#include <utility>

#include <tactus/input/event_list.hpp>
#include <tactus/state/codec.hpp>
#include <tactus/state/containers.hpp>

namespace tactus::detail {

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

}  // namespace tactus::detail
