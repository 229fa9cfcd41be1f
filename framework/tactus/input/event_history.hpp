#pragma once

#include <cstdint>
#include <vector>

#include <boost/circular_buffer.hpp>

#include <tactus/input/event.hpp>
#include <tactus/state/containers.hpp>

namespace tactus::detail {

struct LoggedEvent {
    Event event;
    /// Among all events.
    std::uint64_t order = 0;
};
BOOST_DESCRIBE_STRUCT(LoggedEvent, (), (event, order))

/// The newest events of one sort, counted back from the end. Equal events of one instant share their memory, because a
/// script can bring millions at once and no reader moves on until the next step.
class EventHistory {
public:
    struct Item {
        const Event& event;
        std::uint64_t order;
    };

    [[nodiscard]] std::size_t Count() const { return entries.size(); }
    /// 1 is the newest.
    [[nodiscard]] Item Back(std::uint64_t steps) const {
        const Entry& entry = entries[entries.size() - static_cast<std::size_t>(steps)];
        return {events[static_cast<std::size_t>(entry.event - dropped)], entry.order};
    }

    void Add(Event&& event, std::uint64_t order);
    void KeepNewest(std::uint64_t count);

    void Save(std::vector<LoggedEvent>& logged) const;
    /// Throws Error for an event that is not valid.
    void Load(const std::vector<LoggedEvent>& logged);

private:
    struct Entry {
        std::uint64_t order;
        /// Counted from the first that `events` ever had.
        std::uint64_t event;
    };

    std::vector<Entry> entries;
    boost::circular_buffer<Event> events;
    std::uint64_t dropped = 0;
};

}  // namespace tactus::detail
