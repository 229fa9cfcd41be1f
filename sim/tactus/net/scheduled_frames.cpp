#include <algorithm>

#include <tactus/net/protocol.hpp>
#include <tactus/net/scheduled_frames.hpp>

namespace tactus::detail {

bool HeldInput::Concerns(const Event& event) {
    using enum Event::Kind;
    const Event::Kind kind = event.kind;
    return kind == Press || kind == Release || kind == Control || kind == MouseMove || kind == Resize || kind == Blur;
}

void HeldInput::Take(const Event& event) {
    using enum Event::Kind;
    std::erase_if(events, [&](const Event& old) {
        if (event.kind == Blur) return old.kind == Press || old.kind == Control;
        return old.kind == (event.kind == Release ? Press : event.kind) && old.key == event.key &&
               old.name == event.name;
    });
    if (Concerns(event) && event.kind != Release && event.kind != Blur) events.push_back(event);
}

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
