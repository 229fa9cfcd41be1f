#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/state/bytes.hpp>
#include <tactus/time/accumulator.hpp>

namespace tactus::detail {

/// Writes the fields that the event's kind uses, but not its instant. The bytes are part of the file format.
void WriteEventBody(ByteWriter& writer, const Event& event);
/// Throws Error unless the event is valid.
Event ReadEventBody(ByteReader& reader);

/// Many events in about a fifth of the memory that they would take as Events: a script.
class EventList {
public:
    void Add(const Event& event);
    /// Events of one instant keep the order in which they were added.
    void SortByInstant();

    [[nodiscard]] std::size_t Count() const { return entries.size(); }
    [[nodiscard]] std::chrono::nanoseconds InstantOf(std::size_t index) const { return entries[index].at; }
    [[nodiscard]] Event::Kind KindOf(std::size_t index) const {
        return static_cast<Event::Kind>(bodies.Bytes()[entries[index].offset]);
    }
    [[nodiscard]] Event At(std::size_t index) const;
    /// How many events of a sorted list come at or before the instant.
    [[nodiscard]] std::size_t CountUpTo(std::chrono::nanoseconds instant) const;
    [[nodiscard]] std::vector<Event> First(std::size_t count) const;

private:
    struct Entry {
        std::chrono::nanoseconds at;
        /// Of its body in `bodies`.
        std::size_t offset;
    };

    std::vector<Entry> entries;
    ByteWriter bodies;
};

/// Events that have been fed and whose instant has not come: earliest first, and then in the order they were fed.
class EventQueue {
public:
    /// Throws when it is full.
    void Push(Event&& event);
    /// Queues a sorted list without unpacking it. The queue must be empty. None of it arrives before `earliest`.
    void Follow(std::shared_ptr<const EventList> list, Instant earliest);

    [[nodiscard]] Instant NextInstant() const { return next; }
    Event Pop();
    /// The same, but `take` gets the event where it lies, and must leave the queue alone.
    template <class Take>
    void PopInto(Take take) {
        if (NextInScript() == next) {
            take(PopFromScript());
        } else {
            if (heap.size() > 1) std::ranges::pop_heap(heap, ComesLater);
            take(std::move(heap.back().event));
            heap.pop_back();
        }
        next = std::min(NextInScript(), heap.empty() ? neverDue : heap.front().event.at.count());
    }
    /// Between these two, Save counts an event that was popped as still waiting: observers see it before any node can.
    void BeginArrival(const Event& event) { arriving = &event; }
    void EndArrival() { arriving = nullptr; }

    /// In the order they will arrive.
    void Save(std::vector<Event>& events) const;
    /// Replaces those that wait. None arrives before `now`.
    void Load(const std::vector<Event>& events, Instant now);

private:
    struct Entry {
        Entry(Event&& event, std::uint64_t order) : event(std::move(event)), order(order) {}
        Event event;
        std::uint64_t order;
    };
    static bool ComesLater(const Entry& left, const Entry& right);
    [[nodiscard]] std::size_t LeftInScript() const { return script ? script->Count() - scriptIndex : 0; }
    [[nodiscard]] Instant NextInScript() const {
        return LeftInScript() == 0 ? neverDue : std::max(script->InstantOf(scriptIndex).count(), scriptStart);
    }
    Event PopFromScript();

    Instant next = neverDue;
    std::vector<Entry> heap;
    std::uint64_t pushed = 0;
    std::shared_ptr<const EventList> script;
    std::size_t scriptIndex = 0;
    Instant scriptStart = 0;
    const Event* arriving = nullptr;
};

}  // namespace tactus::detail
