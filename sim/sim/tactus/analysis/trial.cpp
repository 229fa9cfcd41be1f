#include <algorithm>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/analysis/trial.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/core/text.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/recorder.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {
namespace {

std::string TypeOfCause(const SimulationError& error) {
    try {
        error.rethrow_nested();
    } catch (const std::exception& cause) {
        return boost::core::demangle(typeid(cause).name());
    } catch (...) {
        return "";
    }
}

/// Messages about one fault differ in their numbers: "index 12 is past 7".
std::string WithoutNumbers(const std::string& message) {
    std::string words;
    std::ranges::copy_if(message, std::back_inserter(words), [](char letter) {
        return std::string_view{"0123456789.+-"}.find(letter) == std::string_view::npos;
    });
    return words;
}

void PlayScenario(const Game& game, const Scenario& scenario, const TrialOptions& options, ChildLink& link) {
    SceneManager manager = ManagerFor(game, scenario.header);
    link.Do("in Start", [&] { scenario.Open(manager); });
    std::optional<Recorder> recorder;
    // No frame is kept back, so that a crash loses none.
    if (options.records) recorder.emplace(manager, link.send, RecorderOptions{.keyframeEvery = 1s, .flushEvery = 0s});
    ScenarioFrames frames{manager, scenario, link, options.generateInput};
    FrameLoop{frames}.Run([&](const FrameResult& /*frame*/) {
        if (options.renders) link.Do("in Render", [&] { RenderOffScreen(manager); });
        return true;
    });
    if (recorder) recorder->Finish();
}

/// Adds what a recorder would have, had it lived: the frame that failed, and the end.
void CloseRecording(std::string& recording, const RunPosition& last, bool isFrame, const std::string& failure) {
    RecordingDecoder decoder;
    decoder.Push(recording);
    for (std::optional<Record> record; (record = decoder.Next());) {
        if (std::holds_alternative<RecordingEnd>(*record)) return;
    }
    recording.resize(decoder.Offset());
    BlockSplitter splitter;
    splitter.Push(recording);
    std::uint64_t blocks = 0;
    while (splitter.Next()) ++blocks;
    if (decoder.Frames() < last.frame) {
        EntryWriter entries;
        entries.Add(RecordedFrame{last.end - last.start, isFrame, 0, failure});
        recording += MakeBlock({BlockKind::Frames, entries.Bytes()}, blocks++);
    }
    recording += MakeBlock({BlockKind::End, ""}, blocks);
}

}  // namespace

ScenarioFrames::ScenarioFrames(SceneManager& manager, const Scenario& scenario, ChildLink& link,
                               GenerateInput generateInput)
    : manager(manager), scenario(scenario), link(link), generateInput(std::move(generateInput)) {}

std::optional<std::chrono::nanoseconds> ScenarioFrames::NextEnd() const {
    return count == scenario.frames.size() || manager.HasQuit() ? std::nullopt
                                                                : std::optional{scenario.frames[count].end};
}

FrameResult ScenarioFrames::RunNext(std::chrono::nanoseconds /*due*/) {
    const PlannedFrame& frame = scenario.frames[count++];
    link.position.Mark(manager, count, frame.end);
    if (generateInput) generateInput(manager, frame, events);
    FrameResult result;
    link.Do("", [&] { result = RunPlannedFrame(manager, generateInput ? events : scenario.events, frame); });
    return result;
}

RunFailure FailureOf(const SimulationError& error) {
    const SimulationError::Place& place = error.Where();
    const std::string cause = WithoutNumbers(MessageOf(error.nested_ptr()));
    return {error.what(), Join({place.scene, place.callback, TypeOfCause(error), cause}), place.scene, place.tick};
}

RunFailure FailureOf(const ChildResult& child, const Scenario& scenario) {
    const RunPosition& last = child.position;
    const std::string scene = last.frame == 0 ? scenario.header.scene : last.scene.data();
    const std::string_view doing = last.doing.data();
    const std::string what = fmt::format("scene {} {}{}{}", Quote(scene), child.death, doing.empty() ? "" : " ", doing);
    const std::string when = last.frame == 0 ? "as it started"
                                             : fmt::format("in frame {}, from tick {} at {}", last.frame, last.tick,
                                                           FormatDuration(last.start));
    const std::string words = child.finalMessage.empty() ? "" : ": " + child.finalMessage;
    return {what + (doing.empty() ? " " : ", ") + when + words, what + WithoutNumbers(words), scene, last.tick, true};
}

Trial RunTrial(const Game& game, const Scenario& scenario, const TrialOptions& options) {
    const auto work = [&](ChildLink& link) {
        std::optional<RunFailure> failure;
        try {
            PlayScenario(game, scenario, options, link);
        } catch (const SimulationError& error) {
            failure = FailureOf(error);
        }
        return ToBytes(failure);
    };
    ChildResult child = RunInChild(work, options.child);
    Trial trial{{}, child.position.frame, std::move(child.sent)};
    if (child.death.empty()) {
        trial.failure = FromBytes<std::optional<RunFailure>>(child.answer);
        return trial;
    }
    trial.failure = FailureOf(child, scenario);
    if (options.records && trial.frames > 0) {
        const bool isFrame = scenario.frames[trial.frames - 1].isFrame;
        CloseRecording(trial.recording, child.position, isFrame, trial.failure->message);
    }
    return trial;
}

}  // namespace tactus::detail
