#include <tactus/engine/simulation.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/recorder.hpp>

namespace tactus {

using detail::BlockKind;

namespace {

struct BlockEncoder {
    void operator()(const detail::RecordingHeader& header) {
        sink(detail::MakePrelude(detail::recordingVersion));
        (*this)(detail::Block{BlockKind::Header, detail::Compress(detail::ToBytes(header))});
    }
    void operator()(const detail::Keyframe& keyframe) {
        (*this)(detail::Block{BlockKind::Keyframe, detail::ToBytes(keyframe)});
    }
    void operator()(const detail::Block& block) { sink(detail::MakeBlock(block, count++)); }
    void operator()(const detail::TypedBlock& block) { std::visit(*this, block); }

    Recorder::Sink sink;
    std::uint64_t count = 0;
};

detail::RecordingHeader MakeHeader(const SceneManager& manager) {
    detail::Simulation& simulation = detail::SimulationOf(manager);
    if (manager.GetCurrentScene() == nullptr) throw Error("start a recorder after the first LoadScene");
    if (!simulation.stepper.IsBetweenFrames())
        throw Error("a recording cannot start in the middle of a frame; start it in OnFrame, or between calls");
    const bool opening = simulation.IsJustOpened();
    if (const std::string blocker = opening ? "" : simulation.snapshots.Blocker(); !blocker.empty()) {
        throw Error("a recording cannot start here, because the simulation cannot be saved: " + blocker);
    }
    return {.game = manager.GetGame().Name(),
            .gameVersion = manager.GetGame().Version(),
            .scene = opening ? simulation.OpeningScene()->key : std::string{manager.GetCurrentSceneKey()},
            .sceneParams = opening ? simulation.OpeningParams() : Params{},
            .settings = simulation.settings.All(),
            .startsFromKeyframe = !opening,
            .build = detail::ThisBuild(),
            .edition = simulation.calls.GetEdition()};
}

}  // namespace

class Recorder::Writer final : public Observer {
public:
    Writer(SceneManager& manager, TypedSink sink, const RecorderOptions& options)
        : manager(manager), sink(std::move(sink)), options(options) {
        for (const auto interval : {options.keyframeEvery, options.keyframeOffset, options.flushEvery}) {
            static_cast<void>(Duration{interval});
        }
        detail::RecordingHeader header = MakeHeader(manager);
        if (options.isLive) header.build.insert(detail::liveFact);
        Send(std::move(header));
        WriteKeyframe();
        manager.Attach(*this);
    }

    ~Writer() override { manager.Detach(*this); }

    void Finish() {
        manager.Detach(*this);
        if (closed) return;
        // In mid-frame, the state is not that of any frame that was recorded.
        if (keyframeAfter != frames && !manager.HasFailed() && manager.Now() == frameStart) WriteKeyframe();
        Flush();
        FinishSlices();
        WriteBlock(BlockKind::End, "");
        closed = true;
    }

    std::string firstBlocker;

private:
    [[nodiscard]] bool IsRecording() const override { return true; }

    void OnEvent(const Event& event) override {
        entries.Add(event, frameStart);
        Flush();
    }

    void OnFrame(const FrameResult& frame) override {
        constexpr std::size_t mostKeptBytes = 16'384;
        AddFrame({frame.length, frame.isFrame, static_cast<std::uint32_t>(manager.Hash())});
        if (slicer && slicer->IsUnderWay()) WriteBlock(BlockKind::KeyframeSlice, slicer->NextSlice());
        if (frameStart >= nextKeyframe) {
            // A reader holds back the frames that come among slices.
            WriteKeyframe(options.flushEvery > 0ns);
        } else if (frameStart - flushedAt >= options.flushEvery || entries.Bytes().size() >= mostKeptBytes) {
            Flush();
        }
    }

    void OnFailure(const FrameResult& frame, const std::exception_ptr& error) override {
        // Only the simulation's own failure would happen again in a replay.
        if (!closed && IsFromSimulation(error)) {
            AddFrame({frame.length, frame.isFrame, 0, detail::MessageOf(error)});
            WriteKeyframe();
        }
        Finish();
    }

    static bool IsFromSimulation(const std::exception_ptr& error) {
        try {
            std::rethrow_exception(error);
        } catch (const SimulationError&) {
            return true;
        } catch (...) {
            return false;
        }
    }

    void AddFrame(const detail::RecordedFrame& frame) {
        entries.Add(frame);
        frameStart = manager.Now();
        ++frames;
    }

    void WriteKeyframe(bool maySlice = false) {
        Flush();
        FinishSlices();
        detail::Simulation& simulation = detail::SimulationOf(manager);
        std::string blocker = simulation.snapshots.Blocker();
        if (firstBlocker.empty() && !manager.HasFailed() && !manager.HasQuit()) firstBlocker = blocker;
        if (const auto undeclared = simulation.snapshots.Undeclared(); blocker.empty() && !undeclared.empty())
            blocker = undeclared[0];
        detail::Keyframe keyframe{frames, frameStart, std::move(blocker), {}};
        if (!slicer) slicer = std::make_unique<detail::KeyframeSlicer>();
        simulation.snapshots.Capture(slicer->image);
        if (maySlice && slicer->IsWorthSlicing()) {
            slicer->Begin();
            WriteBlock(BlockKind::KeyframeHead, detail::ToBytes(keyframe));
        } else {
            detail::ByteWriter stored;
            slicer->image.Store(stored);
            if (!slicer->IsWorthSlicing()) slicer.reset();
            keyframe.compressed = detail::Compress(stored.Bytes());
            Send(std::move(keyframe));
        }
        keyframeAfter = frames;
        const std::chrono::nanoseconds every = options.keyframeEvery;
        nextKeyframe = every == 0ns ? 0ns : frameStart - (frameStart + options.keyframeOffset % every) % every + every;
    }

    void FinishSlices() {
        while (slicer && slicer->IsUnderWay()) WriteBlock(BlockKind::KeyframeSlice, slicer->NextSlice());
    }

    void Flush() {
        if (!entries.Bytes().empty()) WriteBlock(BlockKind::Frames, entries.Bytes());
        entries.Clear();
        flushedAt = frameStart;
    }

    void WriteBlock(BlockKind kind, std::string_view payload) { Send(detail::Block{kind, payload}); }

    /// If the sink throws, the block may be half written, so the recorder stays closed and adds nothing after it.
    void Send(const detail::TypedBlock& block) {
        closed = true;
        sink.take(block);
        closed = false;
    }

    SceneManager& manager;
    TypedSink sink;
    RecorderOptions options;
    detail::EntryWriter entries;
    /// Kept between keyframes to reuse its buffers, but only while the state is large.
    std::unique_ptr<detail::KeyframeSlicer> slicer;
    std::chrono::nanoseconds frameStart = manager.Now();
    std::chrono::nanoseconds flushedAt{};
    std::chrono::nanoseconds nextKeyframe{};
    std::uint64_t frames = 0;
    std::uint64_t keyframeAfter = 0;
    bool closed = false;
};

Recorder::Recorder(SceneManager& manager, Sink sink, const RecorderOptions& options)
    : Recorder(manager, TypedSink{BlockEncoder{std::move(sink)}}, options) {}

Recorder::Recorder(SceneManager& manager, TypedSink sink, const RecorderOptions& options)
    : writer(std::make_unique<Writer>(manager, std::move(sink), options)) {}

Recorder::Recorder(SceneManager& manager, std::ostream& stream, const RecorderOptions& options)
    : Recorder(
          manager,
          [&stream](std::string_view bytes) {
              if (!(stream << bytes).flush()) throw Error("the recording could not be written");
          },
          options) {}

Recorder::~Recorder() {
    try {
        Finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): a reader will find the recording cut short.
    }
}

void Recorder::Finish() { writer->Finish(); }

const std::string& Recorder::Blocker() const { return writer->firstBlocker; }

}  // namespace tactus
