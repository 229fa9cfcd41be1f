#include <algorithm>

#include <fmt/format.h>

#include <tactus/engine/simulation.hpp>
#include <tactus/replay/player.hpp>

namespace tactus {

using detail::FormatDuration;
using detail::SimulationOf;

namespace {

detail::RecordingHeader HeaderToPlay(detail::RecordingHeader header, const PlayerOptions& options) {
    if (options.newestRules) header.edition = detail::newestEdition;
    return header;
}

}  // namespace

Player::Player(const Game& game, std::istream& stream, const PlayerOptions& options)
    : until(Duration{options.until}.Nanoseconds()),
      reader(stream),
      replayer(game, HeaderToPlay(reader.Header(), options), options.verify) {
    if (!options.verify) doubt = "the keyframes of a replay that is not checked may be of another game's making";
    ReadAhead();
}

std::optional<Player::Time> Player::NextEnd() const {
    const std::optional<Time> end = replayer.NextEnd();
    if (!end || (Now() >= until && *end > Now())) return std::nullopt;
    return std::min(*end, until);
}

FrameResult Player::RunNext(Time /*due*/) {
    const FrameResult result = *replayer.NextEnd() > until ? replayer.AdvanceBy(until - Now()) : replayer.RunNext({});
    ReadAhead();
    if (IsInDoubt()) SimulationOf(Manager()).observers.Without([&] { FallBack(Now(), {}); });
    return result;
}

bool Player::Step() {
    SimulationOf(Manager()).calls.ExpectOutside("Step");
    if (!NextEnd()) return false;
    RunNext({});
    return true;
}

const Verdict& Player::Run() {
    SimulationOf(Manager()).calls.ExpectOutside("Run");
    detail::FrameLoop{*this}.RunToEnd();
    return GetVerdict();
}

std::string Player::Seek(Duration instant, const std::function<bool()>& goesOn) {
    detail::Simulation& simulation = SimulationOf(Manager());
    simulation.calls.ExpectOutside("Seek");
    if (simulation.calls.GetGate().recorders > 0) throw Error("a replay that is being recorded cannot seek");
    if (instant.Nanoseconds() < Now() && !reader.CanSeek())
        throw InputError("this recording comes from a stream that cannot go back; save it to a file first");
    const Time goal = std::min(instant.Nanoseconds(), until);
    std::string why;
    simulation.observers.Without([&] {
        why = GoBefore(goal);
        RunTo(goal, goesOn);
        if (IsInDoubt()) why = FallBack(goal, goesOn);
    });
    return why;
}

std::optional<Player::Span> Player::GetSpan() {
    if (Index() == nullptr) return std::nullopt;
    return Span{index->keyframes.front().place.now, index->end};
}

const detail::RecordingIndex* Player::Index() {
    if (!index && reader.CanSeek()) index = reader.Survey();
    return index && !index->keyframes.empty() ? &*index : nullptr;
}

void Player::ReadAhead() {
    try {
        while (!replayer.IsSettled() && !replayer.NextEnd()) {
            std::optional<detail::Record> record = reader.Next();
            // A difference that follows a restored keyframe may be that keyframe's fault, so its fields are not sought.
            const bool givesUp = record && restoredAt && replayer.IsSeekingFields() &&
                                 std::holds_alternative<detail::RecordedFrame>(*record);
            if (!record || givesUp) return replayer.End();
            const bool isKeyframe = std::holds_alternative<detail::Keyframe>(*record);
            replayer.Take(std::move(*record));
            if (!isKeyframe || !NeedsVetting() || Now() <= vettedUpTo || GetVerdict().kind != Verdict::Kind::Same)
                continue;
            vettedUpTo = Now();
            if (std::string blocker = SimulationOf(Manager()).snapshots.Blocker(); !blocker.empty())
                foundBlockers[Now()] = std::move(blocker);
        }
    } catch (const detail::DamagedRecording& damage) {
        replayer.End(damage.what());
    }
}

const std::string& Player::BlockerOf(const detail::IndexedKeyframe& keyframe) const {
    const auto found = foundBlockers.find(keyframe.place.now);
    return found != foundBlockers.end() ? found->second : keyframe.blocker;
}

void Player::RunTo(Time instant, const std::function<bool()>& goesOn) {
    const auto hasMore = [&] { return replayer.NextEnd().value_or(Time::max()) <= instant; };
    if (!hasMore()) return;
    detail::FrameLoop{replayer}.Run([&](const FrameResult& /*frame*/) {
        ReadAhead();
        if (keepsCheckpoints && doubt.empty() && index && GetVerdict().kind == Verdict::Kind::Same)
            checkpoints.Offer(Manager(), GetVerdict().frame, std::min(instant, index->end));
        return hasMore() && (!goesOn || goesOn());
    });
}

std::string Player::GoBefore(Time instant) {
    const bool canGoOn = !replayer.IsSettled() && Now() <= instant;
    if (Index() == nullptr) return "";
    const auto& keyframes = index->keyframes;
    const auto isAfter = [](Time time, const detail::IndexedKeyframe& one) { return time < one.place.now; };
    const Time latest = NeedsVetting() ? std::min(instant, vettedUpTo) : instant;
    const auto nearest = std::upper_bound(keyframes.begin() + 1, keyframes.end(), latest, isAfter) - 1;
    auto usable = nearest;
    while (usable != keyframes.begin() && !(doubt.empty() && BlockerOf(*usable).empty())) --usable;
    const detail::Checkpoints::Checkpoint* const checkpoint = doubt.empty() ? checkpoints.Before(instant) : nullptr;
    const Time kept = checkpoint != nullptr ? checkpoint->snapshot.Now() : Time::min();
    if (kept > usable->place.now && (!canGoOn || kept > Now())) {
        const auto isBefore = [&](const detail::IndexedKeyframe& one) { return one.place.frames <= checkpoint->frame; };
        if (GoTo(*checkpoint, *std::prev(std::ranges::partition_point(keyframes, isBefore)))) return "";
        GoTo(*usable);
    } else if (!canGoOn || usable->place.now > Now()) {
        GoTo(*usable);
    }
    if (Now() >= nearest->place.now || IsInDoubt()) return "";
    const std::string cause = !doubt.empty() ? doubt
                                             : fmt::format("the keyframe at {} cannot be restored: {}",
                                                           FormatDuration(nearest->place.now), BlockerOf(*nearest));
    return fmt::format("replayed from {}, because {}", FormatDuration(Now()), cause);
}

void Player::GoTo(const detail::IndexedKeyframe& keyframe) {
    reader.Resume(keyframe.place);
    restoredAt.reset();
    if (&keyframe == &index->keyframes.front()) {
        replayer.Restart();
    } else {
        restoredAt = keyframe.place.now;
        replayer.RestoreNextKeyframe();
    }
    ReadAhead();
    index->RebuildRoster(Manager());
}

bool Player::GoTo(const detail::Checkpoints::Checkpoint& checkpoint, const detail::IndexedKeyframe& keyframe) {
    if (!replayer.Restore(checkpoint.snapshot, checkpoint.frame)) {
        checkpoints.Clear();
        return keepsCheckpoints = false;
    }
    restoredAt = Now();
    reader.Resume(keyframe.place);
    do {
        reader.Next();
    } while (reader.Decoder().Frames() < checkpoint.frame);
    ReadAhead();
    return true;
}

bool Player::IsInDoubt() const {
    const Verdict::Kind kind = GetVerdict().kind;
    return restoredAt && (kind == Verdict::Kind::Differs || (kind == Verdict::Kind::Damaged && Now() < index->end));
}

std::string Player::FallBack(Time instant, const std::function<bool()>& goesOn) {
    doubt = replayer.AwakeChange();
    if (doubt.empty()) {
        doubt = fmt::format("the keyframe at {} led to the wrong hash; `check` finds state that is not declared",
                            FormatDuration(*restoredAt));
    }
    GoTo(index->keyframes.front());
    RunTo(instant, goesOn);
    if (GetVerdict().kind == Verdict::Kind::Differs) return "";
    const std::string why = "replayed from the start, because " + doubt;
    replayer.Note(why);
    return why;
}

}  // namespace tactus
