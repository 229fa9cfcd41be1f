#include <algorithm>
#include <utility>

#include <tactus/net/own_events.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {

const Event& OwnEvents::Add(Event event, Time at) {
    if (!sent.empty()) at = std::max(at, sent.back().event.at);
    event.at = at;
    sent.push_back({std::move(event), at});
    return sent.back().event;
}

bool OwnEvents::Acknowledge(Time at) {
    if (acknowledged == sent.size()) throw FormatError("it acknowledges an event that was not sent");
    Sent& oldest = sent[acknowledged++];
    if (at != oldest.stamp) ++late;
    PutOffTo(at);
    return std::exchange(oldest.event.at, at) != at;
}

void OwnEvents::Confirm(Time now) {
    for (; acknowledged > 0 && sent.front().event.at <= now; --acknowledged) sent.pop_front();
    PutOffTo(now + Time{1});
}

void OwnEvents::PutOffTo(Time instant) {
    for (std::size_t index = acknowledged; index < sent.size() && sent[index].event.at < instant; ++index)
        sent[index].event.at = instant;
}

std::vector<Event> OwnEvents::Between(Time start, Time end) const {
    std::vector<Event> events;
    for (const Sent& one : sent) {
        if (one.event.at > start && one.event.at <= end) events.push_back(one.event);
    }
    return events;
}

}  // namespace tactus::detail
