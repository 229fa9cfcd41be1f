#include <algorithm>
#include <array>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/analysis/trial.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/files/recording_file.hpp>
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

/// How the scenario ended: its failure, whether it reached what was watched for, its hash, and its unread settings.
using Ending = std::tuple<std::optional<RunFailure>, bool, std::uint64_t, std::vector<std::string>>;

Ending PlayScenario(const Game& game, const Scenario& scenario, const TrialOptions& options, ChildLink& link) {
    SceneManager manager = ManagerFor(game, scenario.header);
    const std::function<bool()> isReached = options.watch ? options.watch(manager) : [] { return false; };
    link.Do("in Start", [&] { scenario.Open(manager); });
    std::optional<Recorder> recorder;
    // No frame is kept back, so that a crash loses none.
    if (options.records) recorder.emplace(manager, link.send, RecorderOptions{.keyframeEvery = 1s, .flushEvery = 0s});
    bool hasReached = isReached();
    const auto look = [&](const PlannedFrame& /*frame*/) {
        if (options.renders) link.Do("in Render", [&] { RenderEveryView(manager); });
        hasReached = isReached();
        return !hasReached;
    };
    if (!hasReached) RunFrames(manager, scenario, link, look, options.generateInput);
    if (recorder) recorder->Finish();
    return {std::nullopt, hasReached, manager.Hash(), SimulationOf(manager).settings.Unread(game.SaveFiles())};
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

void RunFrames(SceneManager& manager, const Scenario& scenario, ChildLink& link,
               const std::function<bool(const PlannedFrame&)>& after, const GenerateInput& generateInput) {
    std::vector<Event> generated;
    for (std::size_t count = 0; const PlannedFrame& frame : scenario.frames) {
        if (manager.HasQuit()) return;
        link.position.Mark(manager, ++count, frame.end);
        if (generateInput) generateInput(manager, frame, generated);
        link.Do("", [&] { RunPlannedFrame(manager, generateInput ? generated : scenario.events, frame); });
        if (!after(frame)) return;
    }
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

void ThrowIfBadInput(const SimulationError& error) {
    try {
        error.rethrow_nested();
    } catch (const InputError&) {
        throw;
    } catch (...) {  // NOLINT(bugprone-empty-catch): any other cause is the caller's to report.
    }
}

std::string FileStem(std::string key) {
    std::ranges::replace_if(key, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }, '-');
    return key;
}

std::string KeepRecordingIn(const std::string& folder, const std::string& name, std::string_view bytes) {
    std::string path = (NativePath(folder) / NativePath(name)).string();
    RecordingOutput{path, [](const std::string& /*sentence*/) {}}.Write(bytes);
    return path;
}

Trial RunTrial(const Game& game, const Scenario& scenario, const TrialOptions& options) {
    const auto work = [&](ChildLink& link) {
        try {
            return ToBytes(PlayScenario(game, scenario, options, link));
        } catch (const SimulationError& error) {
            return ToBytes(Ending{FailureOf(error), false, 0, {}});
        }
    };
    ChildResult child = RunInChild(work, options.child);
    Trial trial{{}, child.position.frame, std::move(child.sent)};
    if (child.death.empty()) {
        std::tie(trial.failure, trial.isReached, trial.hash, trial.unread) = FromBytes<Ending>(child.answer);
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
