#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include <tactus/frames/frame_source.hpp>

namespace tactus::detail {

/// The loop that runs frames, whoever asks for them, and the place where a live event gets its instant. It knows
/// nothing of the wall clock: PacedLoop and Host tell it how far ahead that is.
class FrameLoop {
public:
    using Time = std::chrono::nanoseconds;

    explicit FrameLoop(FrameSource& source) : source(source), reached(source.Manager().Now()) {}

    [[nodiscard]] FrameSource& Source() const { return source; }

    /// Runs frames until the source has none, or `afterFrame` gives false for one. The first may be longer by as much
    /// as `late`, if the source can leave frames out.
    template <class AfterFrame>
    void Run(AfterFrame afterFrame, Time late = {}) {
        while (const auto end = source.NextEnd()) {
            const FrameResult frame = source.RunNext(*end + std::exchange(late, {}));
            reached += frame.length;
            if (!afterFrame(frame)) return;
        }
    }
    void RunToEnd() {
        Run([](const FrameResult& /*frame*/) { return true; });
    }

    /// The event arrives `ahead` of the simulation's instant, and after those that were fed before it.
    void Feed(Event event, Time ahead) {
        TakeJump();
        // Anything later would wait for time that is about to be dropped.
        const Time stamp = std::max(lastStamp, reached + std::clamp(ahead, Time{}, limits::frameLength));
        source.Manager().FeedAt(stamp, std::move(event));
        lastStamp = stamp;
    }

    /// How far something other than this loop, such as a restore or a seek, has moved the timeline since the last call.
    Time TakeJump() {
        const Time now = source.Manager().Now();
        if (now != reached) lastStamp = {};
        return now - std::exchange(reached, now);
    }

private:
    FrameSource& source;
    Time reached;
    Time lastStamp{};
};

}  // namespace tactus::detail
