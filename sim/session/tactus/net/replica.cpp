#include <tactus/core/limits.hpp>
#include <tactus/net/replica.hpp>
#include <tactus/pacing/frame_loop.hpp>

namespace tactus::detail {

Replica::Progress Replica::Step() {
    std::optional<Record> record = decoder.Next();
    if (!record) return Progress::None;
    if (auto* frame = std::get_if<RecordedFrame>(&*record)) {
        Run(std::move(*frame));
        return Progress::Frame;
    }
    if (auto* event = std::get_if<Event>(&*record)) {
        comingBytes += sizeof(Event) + event->name.size() + event->text.size();
        if (comingBytes > limits::frameEventBytes) throw FormatError("a frame has more events than the limit");
        coming.push_back(std::move(*event));
    } else if (auto* first = std::get_if<RecordingHeader>(&*record)) {
        header = std::move(*first);
        replayer.emplace(game, header, true);
    } else if (std::holds_alternative<RecordingEnd>(*record)) {
        replayer->End();
    } else {
        replayer->Take(std::move(*record));
        if (!std::exchange(hasBegun, true)) return Progress::Begun;
    }
    return Progress::Other;
}

void Replica::Run(RecordedFrame frame) {
    // An Advance can be years long.
    if (!frame.isFrame) throw FormatError("it moves the timeline without a frame");
    if (frame.length > 0ns) comingBytes = 0;
    last.events.swap(coming);
    last.hash = frame.hash;
    coming.clear();
    for (const Event& event : last.events) replayer->Take(event);
    replayer->Take(std::move(frame));
    FrameLoop{*replayer}.RunToEnd();
}

void Replica::End(const std::string& damage) {
    if (hasBegun) replayer->End(damage);
}

}  // namespace tactus::detail
