#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <tactus/analysis/scenario.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/pacing/pacing.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {

void FrameRateFinder::Add(std::chrono::nanoseconds length) {
    // Late frames are left out, which makes the next one longer, and the end of the run may cut the last one short.
    if (last.count() > 0) shortest = std::min(shortest.value_or(last), last);
    last = length;
}

Rate FrameRateFinder::Find() const {
    const Rate usual = Pacing{}.fps;
    if (!shortest && static_cast<double>(last.count() - 1) * usual.Hertz() < 1e9) return usual;
    const std::int64_t length = shortest.value_or(last).count();
    if (length > limits::frameLength.count() || length < std::nano::den / limits::hertz) return usual;
    // The denominators that people write. A frame is within a nanosecond of the period.
    for (const std::int64_t seconds : {1, 10, 3, 1001, 100, 1000}) {
        const std::int64_t span = seconds * std::nano::den;
        const std::int64_t frames = (span + length / 2) / length;
        if (std::abs(frames * length - span) < frames) return Hz(frames, seconds);
    }
    return Hz(std::nano::den, length);
}

Scenario Scenario::Read(std::istream& stream) {
    RecordingReader reader{stream};
    Scenario scenario;
    scenario.header = reader.Header();
    scenario.first = std::get<Keyframe>(*reader.Next());
    try {
        while (std::optional<Record> record = reader.Next()) {
            if (auto* event = std::get_if<Event>(&*record)) {
                scenario.events.push_back(std::move(*event));
            } else if (const auto* frame = std::get_if<RecordedFrame>(&*record)) {
                scenario.frames.push_back({reader.Decoder().Now(), frame->isFrame});
            }
        }
    } catch (const DamagedRecording& damage) {
        scenario.damage = damage.what();
    }
    return scenario;
}

Scenario Scenario::From(SceneManager& manager) {
    std::stringstream recording;
    Recorder{manager, recording}.Finish();
    return Read(recording);
}

std::vector<std::string> Scenario::Open(SceneManager& manager) const {
    if (header.startsFromKeyframe) return SimulationOf(manager).snapshots.Restore(first.Unpack()).All();
    manager.LoadScene(header.scene, header.sceneParams);
    return {};
}

Rate Scenario::FindFrameRate() const {
    FrameRateFinder finder;
    std::chrono::nanoseconds start = Start();
    for (const PlannedFrame& frame : frames) finder.Add(frame.end - std::exchange(start, frame.end));
    return finder.Find();
}

void Scenario::ExtendTo(std::chrono::nanoseconds end, Rate fps) {
    end = std::min(end, limits::timelineEnd);
    for (std::uint64_t count = FramesBy(fps, End()); End() < end;)
        frames.push_back({std::min(EndOfFrames(fps, ++count), end)});
}

void Scenario::CutTo(std::size_t frameCount) {
    frames.resize(std::min(frames.size(), frameCount));
    events.erase(std::ranges::upper_bound(events, End(), {}, &Event::at), events.end());
}

FrameResult RunPlannedFrame(SceneManager& manager, const std::vector<Event>& events, const PlannedFrame& frame) {
    const std::chrono::nanoseconds start = manager.Now();
    for (auto event = std::ranges::upper_bound(events, start, {}, &Event::at);
         event != events.end() && event->at <= frame.end; ++event) {
        ApplyEvent(manager, *event);
    }
    return ApplyFrame(manager, frame.end - start, frame.isFrame);
}

Canvas RenderOffScreen(const SceneManager& manager, int viewer) {
    const Size size = SimulationOf(manager).input.ReaderFor(viewer, {}).ScreenSize();
    Canvas canvas{size.width, size.height};
    canvas.SetViewer(viewer);
    manager.Render(canvas);
    return canvas;
}

Canvas RenderEveryView(const SceneManager& manager) {
    RenderOffScreen(manager, 0);
    for (const PlayerInfo& player : manager.Players()) {
        if (player.number != 1) RenderOffScreen(manager, player.number);
    }
    return RenderOffScreen(manager);
}

}  // namespace tactus::detail
