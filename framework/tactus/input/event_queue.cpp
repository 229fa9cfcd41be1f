#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/input/event_queue.hpp>

namespace tactus::detail {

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
