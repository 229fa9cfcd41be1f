#include <algorithm>
#include <array>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <tactus/analysis/trial.hpp>
#include <tactus/canvas/canvas.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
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
    const auto draw = [&](const PlannedFrame& /*frame*/) {
        if (options.renders) link.Do("in Render", [&] { RenderOffScreen(manager); });
        return true;
    };
    RunFrames(manager, scenario, link, draw, options.generateInput);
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

namespace {

template <class Items>
auto PickOne(Rng& rng, const Items& items) {
    return *std::next(items.begin(), rng.Int(0, std::ssize(items) - 1));
}

}  // namespace

RandomInput::RandomInput(std::uint64_t seed, std::set<Key> excluded) : rng(seed), excluded(std::move(excluded)) {}

void RandomInput::GenerateInput(SceneManager& manager, const PlannedFrame& frame, std::vector<Event>& events) {
    for (nextAt = std::max(nextAt, manager.Now() + 1ns); nextAt <= frame.end;) {
        NoteAskedKeys(manager);
        for (Event& event : Act(manager.GetGame())) events.emplace_back(std::move(event)).at = nextAt;
        // Mostly as fast as a frantic player, with a rest now and then.
        const int longestGap = rng.Chance(0.02) ? 2'000'000 : 120'000;
        nextAt += 1us * rng.Int(1, longestGap);
    }
}

void RandomInput::NoteAskedKeys(SceneManager& manager) {
    const std::bitset<256> latest = SimulationOf(manager).input.TakeAskedKeys();
    std::vector<Key> keys;
    for (std::size_t code = 0; code < latest.size(); ++code) {
        if (latest[code] && !KeyName(static_cast<Key>(code)).empty()) keys.push_back(static_cast<Key>(code));
    }
    if (!keys.empty()) asked = std::move(keys);
}

Key RandomInput::ChooseKey() {
    // Widgets read events, and ask about no key.
    constexpr std::array usual{Key::Up,    Key::Down,  Key::Left,      Key::Right,
                               Key::Enter, Key::Space, Key::Backspace, Key::Tab};
    if (!asked.empty() && rng.Chance(0.55)) return PickOne(rng, asked);
    if (rng.Chance(0.7)) return PickOne(rng, usual);
    for (;;) {
        const auto key = static_cast<Key>(rng.Int(1, 255));
        if (!KeyName(key).empty()) return key;
    }
}

std::vector<Event> RandomInput::Strike(Key key, bool keepsHeld) {
    // Escape mostly leads away from the scene.
    if (excluded.contains(key) || (key == Key::Escape && rng.Chance(0.9))) return {};
    const int x = rng.Int(0, std::max(screen.width - 1, 0));
    const int y = rng.Int(0, std::max(screen.height - 1, 0));
    const Event press = IsMouseButton(key) ? Event::MousePress(key, x, y) : Event::Press(key);
    const Event release = IsMouseButton(key) ? Event::MouseRelease(key, x, y) : Event::Release(key);
    if (held.erase(key) > 0) return {release};
    if (!keepsHeld) return {press, release};
    held.insert(key);
    return {press};
}

// Faults gather at the ends of a range, and at rest.
Event RandomInput::MoveControl(const ControlRange& control) {
    const double share = rng.Real();
    const double between = control.least * (1 - share) + control.most * share;
    return Event::Control(control.name,
                          PickOne(rng, std::array{control.least, control.most, control.Rest(), between, between}));
}

std::vector<Event> RandomInput::Act(const Game& game) {
    if (!game.Controls().empty() && rng.Chance(0.3)) return {MoveControl(PickOne(rng, game.Controls()))};
    if (!game.Messages().empty() && rng.Chance(0.15)) return {PickOne(rng, game.Messages())};
    constexpr std::array texts{"a", "Kim", "하나", "7", " ", "e\xCC\x81", "\x1B[2J", "=1+1\n"};
    constexpr std::array<Size, 6> sizes{{{80, 24}, {80, 24}, {120, 40}, {200, 60}, {10, 3}, {0, 0}}};
    const int roll = rng.Int(0, 199);
    if (roll < 20 && !held.empty()) return Strike(PickOne(rng, held), false);
    if (roll < 170) return Strike(ChooseKey(), roll < 45);
    if (roll < 178) return Strike(Key::MouseLeft, roll < 172);
    if (roll < 184) return {Event::Text(PickOne(rng, texts))};
    const int x = rng.Int(0, screen.width);
    const int y = rng.Int(0, screen.height);
    if (roll < 193) return {Event::MouseMove(x, y)};
    if (roll < 195) return {Event::Wheel(roll % 2 == 0 ? 1 : -1, x, y)};
    if (roll < 196) {
        screen = PickOne(rng, sizes);
        return {Event::Resize(screen.width, screen.height)};
    }
    const std::array others{Event::Join("Lee"),      Event::Leave(), Event::Press(Key::Right),
                            Event::Press(Key::Down), Event::Blur(),  Event::Focus()};
    const int player = rng.Int(2, 5);
    return {PickOne(rng, others).From(player)};
}

}  // namespace tactus::detail
