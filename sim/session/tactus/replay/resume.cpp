#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/replay/resume.hpp>

namespace tactus::detail {

std::vector<Event> EventsToLetGo(const SceneManager& manager, int players) {
    const InputLog& input = SimulationOf(manager).input;
    std::vector<Event> events;
    for (int player = 0; const PlayerState& state : input.State().players) {
        if (++player > players) break;
        for (const Key key : state.held) {
            const Point at = state.mouse;
            events.push_back(
                (IsMouseButton(key) ? Event::MouseRelease(key, at.x, at.y) : Event::Release(key)).From(player));
        }
    }
    for (const ControlRange& range : manager.GetGame().Controls()) {
        for (const SetControl& set : input.GetControls().State()) {
            if (set.name == range.name && set.player <= players && set.value != range.Rest())
                events.push_back(Event::Control(set.name, range.Rest()).From(set.player));
        }
    }
    return events;
}

void LetGo(SceneManager& manager, int players) {
    for (Event& event : EventsToLetGo(manager, players)) manager.Feed(std::move(event));
}

namespace {

StateImage ImageAt(RecordingReader& reader, const IndexedKeyframe& keyframe) {
    reader.Resume(keyframe.place);
    return std::get<Keyframe>(*reader.Next()).Unpack();
}

bool HasQuitIn(const StateImage& image) {
    const std::vector<PartView> parts = image.Parts();
    const auto stack = std::ranges::find_if(parts, [](const PartView& part) { return part.kind->role == "stack"; });
    const Value fields = stack != parts.end() ? image.Decode(*stack) : Value{};
    const Value* const quit = fields.Find("quit");
    return quit != nullptr && quit->scalar == Value::Scalar{true};
}

}  // namespace

Resumption::Resumption(const Game& game, std::unique_ptr<std::istream> given, Options options)
    : game(game), stream(std::move(given)), options(options) {
    RecordingReader reader{*stream};
    header = reader.Header();
    ExpectReplayable(game, header);
    if (!reader.CanSeek())
        throw InputError("this recording comes from a stream that cannot go back; save it to a file first");
    index = reader.Survey();
    if (index.keyframes.empty()) throw InputError(index.damage);
    ChooseMoment(reader);
    stream->clear();
    player.emplace(game, stream->seekg(0));
    if (header.edition == newestEdition && player->GetVerdict().kind == Verdict::Kind::Same) Record();
}

void Resumption::ChooseMoment(RecordingReader& reader) {
    const Time start = index.keyframes.front().place.now;
    moment = options.at.value_or(index.end);
    if (moment < start) {
        throw InputError(fmt::format("{} is before the start of the recording, at {}", FormatDuration(moment),
                                     FormatDuration(start)));
    }
    if (moment > index.end + options.rounding) {
        throw InputError(index.damage.empty()
                             ? fmt::format("{} is past the end of the recording, at {}", FormatDuration(moment),
                                           FormatDuration(index.end))
                             : fmt::format("{} cannot be reached, because {}", FormatDuration(moment), index.damage));
    }
    if (moment < index.end) return;
    moment = index.end;
    if (!index.damage.empty()) notes.push_back(index.damage);
    if (!index.endsInFailure && !HasQuitIn(ImageAt(reader, index.keyframes.back()))) return;
    // The key that ended it may have come a few frames before its step.
    moment = std::max(start, index.end - index.lastPress <= 250ms ? index.lastPress : index.lastFrame);
    notes.push_back(fmt::format("the game {} at its end, so it carries on from {}",
                                index.endsInFailure ? "failed" : "quit", FormatDuration(moment)));
}

void Resumption::Record() {
    if (!options.recording) return;
    const auto take = [this](std::string_view bytes) { sink ? sink(bytes) : void(kept += bytes); };
    recorder.emplace(Manager(), take, *options.recording);
}

double Resumption::Progress() const {
    const Time start = index.keyframes.front().place.now;
    return player ? std::min(ToSeconds(player->GetVerdict().now - start) / ToSeconds(moment - start + 1ns), 1.0) : 1;
}

bool Resumption::Prepare(const std::function<bool()>& goesOn) {
    if (!player) return true;
    const auto isThere = [&] { return player->NextEnd().value_or(Time::max()) > moment; };
    // A new recording needs every frame. Without one, a keyframe saves most of the way.
    if (!recorder) player->Seek(moment, goesOn);
    while (recorder && !isThere() && player->Step() && (!goesOn || goesOn())) {
    }
    if (!isThere()) return false;

    const Verdict& verdict = player->GetVerdict();
    if (verdict.kind == Verdict::Kind::Differs && verdict.now <= moment) {
        RestoreKeyframe(fmt::format("the game has changed, and first differs from the recording at {}",
                                    FormatDuration(verdict.now)));
    } else if (header.edition != newestEdition) {
        RestoreState("the recording follows the rules of an earlier release");
    } else {
        // The player has read ahead, to the events of the next frame.
        SimulationOf(Manager()).pending.Load({}, 0);
    }
    return true;
}

void Resumption::RestoreState(const std::string& why) {
    Snapshots& snapshots = SimulationOf(player->Manager()).snapshots;
    if (const std::string blocker = snapshots.Blocker(); !blocker.empty())
        return RestoreKeyframe(why + ", and no snapshot can be taken while " + blocker);
    const StateImage image = snapshots.Capture();
    player.reset();
    SimulationOf(restored.emplace(game, header.settings)).snapshots.Restore(image);
    if (options.recording) notes.push_back(why + ", so the new one begins with a snapshot");
    Record();
}

void Resumption::RestoreKeyframe(const std::string& why) {
    recorder.reset();
    kept.clear();
    player.reset();
    auto keyframe =
        std::ranges::partition_point(index.keyframes, [&](const auto& one) { return one.place.now <= moment; });
    do {
        --keyframe;
    } while (keyframe != index.keyframes.begin() && !keyframe->blocker.empty());

    SceneManager& manager = restored.emplace(game, header.settings);
    if (keyframe == index.keyframes.begin() && !header.startsFromKeyframe) {
        notes.push_back(why +
                        ", and no keyframe can be restored before that moment, so it begins again from the start");
        manager.LoadScene(header.scene, header.sceneParams);
    } else {
        notes.push_back(
            fmt::format("{}, so it carries on from the keyframe at {}", why, FormatDuration(keyframe->place.now)));
        stream->clear();
        RecordingReader reader{stream->seekg(0)};
        for (std::string& note : SimulationOf(manager).snapshots.Restore(ImageAt(reader, *keyframe)).All())
            notes.push_back(std::move(note));
        index.RebuildRoster(manager);
    }
    Record();
}

Recorder& Resumption::RecordTo(Recorder::Sink given) {
    sink = std::move(given);
    sink(std::exchange(kept, {}));
    return recorder.value();
}

}  // namespace tactus::detail
