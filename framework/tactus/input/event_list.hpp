#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/state/bytes.hpp>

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

}  // namespace tactus::detail
