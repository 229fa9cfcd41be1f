#include <algorithm>

#include <tactus/net/protocol.hpp>
#include <tactus/net/scheduled_frames.hpp>

namespace tactus::detail {

ScheduledFrames::Time ScheduledFrames::Add(Event event, Time wanted) {
    const Time now = Manager().Now();
    Time& last = lastOfPlayer.at(static_cast<std::size_t>(event.player));
    last = std::max(last, wanted > now && wanted <= now + limits::stampAhead ? wanted : now + 1ns);
    const std::pair key{last, event.player};
    waiting.emplace(key, std::move(event));
    return last;
}

FrameResult ScheduledFrames::RunNext(Time due) {
    const Time end = grid.EndFor(due);
    while (!waiting.empty() && waiting.begin()->first.first <= end) {
        auto entry = waiting.extract(waiting.begin());
        Manager().FeedAt(entry.key().first, std::move(entry.mapped()));
    }
    return grid.RunNext(due);
}

}  // namespace tactus::detail
