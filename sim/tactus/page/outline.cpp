#include <algorithm>
#include <array>
#include <utility>

#include <tactus/page/outline.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/script.hpp>

namespace tactus::detail {
namespace {

bool IsWorthAMark(const Event& event) {
    using enum Event::Kind;
    return std::ranges::count(std::array{Release, Repeat, MouseMove, Resize, Focus, Blur}, event.kind) == 0;
}

std::string ShortAction(const Event& event) {
    constexpr std::size_t longest = 60;
    std::string action = DescribeEvent(event);
    if (action.size() <= longest) return action;
    // The cut goes before the first byte of a character.
    std::size_t end = longest;
    while ((action[end] & 0xC0) == 0x80) --end;
    return action.substr(0, end) + "…";
}

}  // namespace

Outline::Outline(std::istream& stream, Player::Span span) {
    RecordingReader reader{stream};
    scene = reader.Header().scene;
    const std::chrono::nanoseconds stretch = (span.end - span.start) / mostMarks + 1ns;
    const auto stretchOf = [&](std::chrono::nanoseconds at) { return (at - span.start) / stretch; };
    Mark inFrame;
    try {
        while (const std::optional<Record> record = reader.Next()) {
            if (const auto* event = std::get_if<Event>(&*record)) {
                if (IsWorthAMark(*event) && ++inFrame.count == 1) inFrame.action = ShortAction(*event);
            } else if (const auto* frame = std::get_if<RecordedFrame>(&*record)) {
                if (frame->length > 0ns) shortestFrame = std::min(shortestFrame, frame->length);
                if (inFrame.count == 0) continue;
                const std::chrono::nanoseconds now = inputs.emplace_back(reader.Decoder().Now());
                if (marks.empty() || stretchOf(marks.back().at) != stretchOf(now))
                    marks.push_back({now, inFrame.action});
                marks.back().count += std::exchange(inFrame.count, 0);
            }
        }
    } catch (const DamagedRecording&) {  // NOLINT(bugprone-empty-catch): checking the recording reports it.
    }
    frames = reader.Decoder().Frames();
}

}  // namespace tactus::detail
