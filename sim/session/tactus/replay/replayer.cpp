#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus::detail {

void ExpectReplayable(const Game& game, const RecordingHeader& header) {
    if (header.game != game.Name()) {
        throw InputError(fmt::format("this is a recording of the game {}, and this program is {}", Excerpt(header.game),
                                     Excerpt(game.Name())));
    }
    if (header.edition > newestEdition) {
        throw InputError(
            fmt::format("this recording follows edition {} of the rules, and this program knows up to edition {}; open "
                        "it with a later release",
                        static_cast<std::uint32_t>(header.edition), static_cast<std::uint32_t>(newestEdition)));
    }
    if (const std::vector<std::string> keys = game.SceneKeys(); std::ranges::find(keys, header.scene) == keys.end()) {
        throw InputError(fmt::format("the recording starts in an {}", UnknownName("scene", header.scene, keys)));
    }
}

template <class Work>
std::optional<std::string> Replayer::Attempt(Work work) {
    std::optional<std::string> failure;
    TakeLibmCalls();
    try {
        work();
    } catch (const SimulationError& error) {
        failure = error.what();
    }
    libmCalls |= TakeLibmCalls();
    return failure;
}

Replayer::Replayer(const Game& game, RecordingHeader recorded, bool verify)
    : header(std::move(recorded)), manager(ManagerFor(game, header)), verify(verify) {
    ExpectReplayable(game, header);
    manager.OnOutput(
        [&](const std::string& name, const std::string& value) { openingOutputs.emplace_back(name, value); });
    Begin();
    manager.OnOutput({});
}

void Replayer::OnOutput(std::function<void(const std::string&, const std::string&)> handler) {
    for (const auto& [name, value] : std::exchange(openingOutputs, {})) {
        if (handler && verdict.frame == 0) handler(name, value);
    }
    manager.OnOutput(std::move(handler));
}

void Replayer::Begin() {
    restoresKeyframe = header.startsFromKeyframe;
    if (restoresKeyframe) return;
    NoteFailure(std::nullopt, Attempt([&] { manager.LoadScene(header.scene, header.sceneParams); }));
}

void Replayer::Restart() {
    RestoreNextKeyframe();
    SimulationOf(manager).snapshots.Restart(header.settings, [&] { Begin(); });
}

void Replayer::RestoreNextKeyframe() {
    verdict = {};
    next.reset();
    settled = false;
    restoresKeyframe = true;
}

bool Replayer::Restore(const Snapshot& snapshot, std::uint64_t frame) {
    RestoreNextKeyframe();
    restoresKeyframe = false;
    verdict.frame = frame;
    verdict.now = snapshot.Now();
    bool isExact = false;
    Attempt([&] { isExact = manager.Restore(snapshot).empty(); });
    // The events of the next frame were already waiting, and will be given again.
    SimulationOf(manager).pending.Load({}, 0);
    return isExact;
}

void Replayer::Restore(const Keyframe& keyframe, const StateImage& image) {
    verdict.frame = keyframe.frame;
    verdict.now = keyframe.now;
    try {
        RestoreNotes notes;
        const auto failure = Attempt([&] { notes = SimulationOf(manager).snapshots.Restore(image); });
        awakeChange = notes.awakeChanges.empty() ? "" : notes.awakeChanges.back();
        verdict.notes = std::move(notes).All();
        NoteFailure(std::nullopt, failure);
    } catch (const InputError& error) {
        if (keyframe.frame == 0) throw InputError(fmt::format("the recording starts in mid-run, and {}", error.what()));
        return NoteFailure(std::nullopt, error.what());
    }
    if (manager.Now() != keyframe.now) throw DamagedRecording("a keyframe's state is of another instant");
}

void Replayer::Take(Record record) {
    if (settled) return;
    if (auto* event = std::get_if<Event>(&record)) {
        if (!manager.HasQuit()) ApplyEvent(manager, std::move(*event));
    } else if (const auto* keyframe = std::get_if<Keyframe>(&record)) {
        Apply(*keyframe);
    } else if (auto* frame = std::get_if<RecordedFrame>(&record)) {
        // Past a frame that differs, frames are run only to reach a keyframe, and nobody is shown them.
        if (IsSeekingFields()) return static_cast<void>(Apply(*frame));
        next = std::move(*frame);
    }
}

std::optional<std::chrono::nanoseconds> Replayer::NextEnd() const {
    return next ? std::optional{verdict.now + next->length} : std::nullopt;
}

FrameResult Replayer::RunNext(std::chrono::nanoseconds /*due*/) { return Apply(*std::exchange(next, std::nullopt)); }

FrameResult Replayer::Apply(const RecordedFrame& frame) {
    FrameResult result{.isFrame = frame.isFrame};

    if (verdict.kind == Verdict::Kind::Same) {
        ++verdict.frame;
        verdict.now += frame.length;
    }
    const auto failure = Attempt([&] { result = ApplyFrame(manager, frame.length, frame.isFrame); });
    NoteFailure(frame.failure, failure);
    if (verify && verdict.kind == Verdict::Kind::Same && static_cast<std::uint32_t>(manager.Hash()) != frame.hash) {
        NoteDifference();
    }
    return result;
}

FrameResult Replayer::AdvanceBy(std::chrono::nanoseconds length) {
    FrameResult result;
    next.reset();
    verdict.now += length;
    if (const auto failure = Attempt([&] { result = manager.Advance(length); })) {
        verdict.kind = Verdict::Kind::Failed;
        verdict.notes.push_back(*failure);
    }
    settled = true;
    return result;
}

void Replayer::Apply(const Keyframe& keyframe) {
    if (!verify && !restoresKeyframe) return;
    const StateImage recorded = keyframe.Unpack();
    if (std::exchange(restoresKeyframe, false)) Restore(keyframe, recorded);
    if (!verify || settled) return;
    if (verdict.kind == Verdict::Kind::Same && recorded.Hash() == manager.Hash()) return;
    const StateImage replayed = SimulationOf(manager).snapshots.Capture();
    try {
        verdict.fields = Compare(recorded, replayed);
    } catch (const Error& error) {
        verdict.notes.push_back(fmt::format("the fields cannot be compared: {}", error.what()));
    }
    if (verdict.kind == Verdict::Kind::Same) NoteDifference();
    verdict.fieldsAt = keyframe.now;
    if (verdict.fields.empty() && !isExplained) {
        verdict.notes.emplace_back(
            "no field differs at the next keyframe; record with --keyframe-every 0 to see every frame");
    }
    settled = true;
}

void Replayer::End(const std::string& damage) {
    if (settled) return;
    if (IsSeekingFields() && !isExplained)
        verdict.notes.emplace_back("no keyframe follows, so the fields cannot be named");
    if (!damage.empty()) {
        verdict.notes.push_back(damage);
        if (verdict.kind == Verdict::Kind::Same) verdict.kind = Verdict::Kind::Damaged;
    }
    settled = true;
}

void Replayer::NoteFailure(const std::optional<std::string>& recorded, const std::optional<std::string>& replayed) {
    if (!replayed && (!recorded || !verify)) return;
    if (!verify || (verdict.kind == Verdict::Kind::Same && recorded == replayed)) {
        verdict.kind = Verdict::Kind::Failed;
        verdict.notes.push_back((verify ? "as it did when it was recorded: " : "") + *replayed);
        settled = true;
        return;
    }
    if (recorded) verdict.notes.push_back("in the recording, " + *recorded);
    verdict.notes.push_back(replayed ? "in the replay, " + *replayed : "the replay did not fail there");
    if (verdict.kind == Verdict::Kind::Same) NoteDifference();
    // A keyframe follows a recorded failure, and shows what led to it.
    settled = !recorded;
}

void Replayer::NoteDifference() {
    verdict.kind = Verdict::Kind::Differs;
    verdict.scene = manager.GetCurrentSceneKey();
    verdict.clocks = manager.Clocks();
    if (libmCalls != 0)
        Note(fmt::format("the replay called libm's {}, whose results differ between systems",
                         DescribeLibmCalls(libmCalls)));
    if (const std::string& version = manager.GetGame().Version(); header.gameVersion != version) {
        verdict.notes.push_back(fmt::format("it was made by version {} of the game, and this is version {}",
                                            Excerpt(header.gameVersion), Excerpt(version)));
    }
    for (const auto& [fact, here] : ThisBuild()) {
        const auto there = header.build.find(fact);
        if (there == header.build.end() || there->second == here) continue;
        verdict.notes.push_back(fmt::format("it was made with {} {}, and this program with {}", fact,
                                            Excerpt(there->second), Excerpt(here)));
    }
}

}  // namespace tactus::detail
