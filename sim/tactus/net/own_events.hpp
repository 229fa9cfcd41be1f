#pragma once

#include <deque>
#include <vector>

#include <tactus/input/event.hpp>

namespace tactus::detail {

/// The events that a guest has sent and the stream has not yet brought back, each at the instant that it will most
/// likely have. They stay in order, as on the server.
class OwnEvents {
public:
    using Time = std::chrono::nanoseconds;

    /// Returns the event with its stamp: `at`, or that of the one before if that is later.
    const Event& Add(Event event, Time at);
    /// The server has given this instant to the oldest event that had none; true if that moves it. Throws FormatError
    /// if there is no such event.
    bool Acknowledge(Time at);
    /// The stream has come this far. An event that it should have brought is late, and is put off to the next instant.
    void Confirm(Time now);

    /// Those after `start`, up to and at `end`.
    [[nodiscard]] std::vector<Event> Between(Time start, Time end) const;
    /// How many the server has not applied at their stamp.
    [[nodiscard]] std::uint64_t Late() const { return late; }

private:
    struct Sent {
        Event event;
        Time stamp;
    };

    /// Moves the unacknowledged ones that are before the instant to it.
    void PutOffTo(Time instant);

    std::deque<Sent> sent;
    /// So many, from the first, have their instant.
    std::size_t acknowledged = 0;
    std::uint64_t late = 0;
};

}  // namespace tactus::detail
