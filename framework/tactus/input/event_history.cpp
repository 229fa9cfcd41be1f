#include <algorithm>

#include <tactus/input/event_history.hpp>

namespace tactus::detail {

void EventHistory::Add(Event&& event, std::uint64_t order) {
    // Enough for a press and a release of every key.
    constexpr std::size_t mostCompared = 256;
    for (std::size_t back = 1; back <= std::min(events.size(), mostCompared); ++back) {
        const Event& earlier = events[events.size() - back];
        if (earlier.at != event.at) break;
        if (earlier == event) return entries.push_back({order, events.size() - back});
    }
    entries.push_back({order, events.size()});
    events.push_back(std::move(event));
}

void EventHistory::KeepNewest(std::uint64_t count) {
    if (count == entries.size()) return;
    entries.erase(entries.begin(), entries.end() - static_cast<std::ptrdiff_t>(count));
    const std::size_t unused = entries.empty() ? events.size() : std::ranges::min(entries, {}, &Entry::event).event;
    events.erase(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(unused));
    for (Entry& entry : entries) entry.event -= unused;
}

void EventHistory::Save(std::vector<LoggedEvent>& logged) const {
    logged.resize(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        logged[index].event = events[entries[index].event];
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

}  // namespace tactus::detail
