#include <algorithm>

#include <tactus/input/event_history.hpp>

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

}  // namespace tactus::detail
