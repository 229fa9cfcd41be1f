#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <ostream>
#include <string_view>

#include <tactus/replay/format.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

namespace detail {
class Broadcast;
}

struct RecorderOptions {
    /// In timeline time; 0 for every frame.
    std::chrono::nanoseconds keyframeEvery = 10s;
    /// Brings every keyframe this much earlier, so that many recorders need not all write one at once.
    std::chrono::nanoseconds keyframeOffset{};
    /// Frames are kept back for at most this much of the timeline. Events never are. With 0, a large keyframe is also
    /// written at once, and not a slice in each frame.
    std::chrono::nanoseconds flushEvery = 1s;
    /// The events are a person's, so the run cannot be made again. No command then replaces the recording's file.
    bool isLive = false;
};

/// Records a simulation from now on. The manager must outlive it and not be moved. Unless loading the first scene is
/// all that has happened, the recording starts from a snapshot, so making it throws as SceneManager::Save does. While
/// it records, the simulation can be changed from outside only by events.
class Recorder {
public:
    /// Takes whole blocks, in order. If it throws, the simulation stops with that exception.
    using Sink = std::function<void(std::string_view bytes)>;

    Recorder(SceneManager& manager, Sink sink, const RecorderOptions& options = {});
    /// Flushes the stream after each block. Open a file in binary mode.
    Recorder(SceneManager& manager, std::ostream& stream, const RecorderOptions& options = {});
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    /// Finishes, but cannot report that the sink failed.
    ~Recorder();

    /// Writes the last keyframe and the end, and stops recording. A failure of the simulation does this too.
    void Finish();

    /// Why the first unrestorable keyframe cannot be restored; empty if there is none. Seeking past one is slow.
    [[nodiscard]] const std::string& Blocker() const;

private:
    friend class detail::Broadcast;
    class Writer;
    struct TypedSink {
        std::function<void(const detail::TypedBlock&)> take;
    };
    Recorder(SceneManager& manager, TypedSink sink, const RecorderOptions& options);

    std::unique_ptr<Writer> writer;
};

}  // namespace tactus
