#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/input/event_queue.hpp>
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

}  // namespace tactus::detail
