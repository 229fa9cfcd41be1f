#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <tactus/engine/inspector.hpp>
#include <tactus/engine/playback.hpp>
#include <tactus/frames/frame_loop.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/replayer.hpp>

namespace tactus {

using detail::FormatDuration;
using std::chrono::nanoseconds;

namespace {

detail::RecordingHeader HeaderToPlay(detail::RecordingHeader header, const PlayerOptions& options) {
    if (options.newestRules) header.edition = detail::newestEdition;
    return header;
}

}  // namespace

/// Feeds a Replayer from a stream, and moves in that stream to seek.
class Player::Reel {
public:
    Reel(const Game& game, std::istream& stream, const PlayerOptions& options)
        : until(Duration{options.until}.Nanoseconds()),
          reader(stream),
          replayer(game, HeaderToPlay(reader.Header(), options), options.verify) {
        if (!options.verify) doubt = "the keyframes of a replay that is not checked may be of another game's making";
        ReadAhead();
    }

    [[nodiscard]] nanoseconds Now() const { return replayer.GetVerdict().now; }

    [[nodiscard]] std::optional<nanoseconds> NextEnd() const {
        const std::optional<nanoseconds> end = replayer.NextEnd();
        if (!end || (Now() >= until && *end > Now())) return std::nullopt;
        return std::min(*end, until);
    }

    FrameResult RunNext() {
        const FrameResult result =
            *replayer.NextEnd() > until ? replayer.AdvanceBy(until - Now()) : replayer.RunNext({});
        ReadAhead();
        if (IsInDoubt()) Unwatched([&] { FallBack(Now()); });
        return result;
    }

    std::string Seek(nanoseconds instant) {
        instant = std::min(instant, until);
        std::string why;
        Unwatched([&] {
            why = GoBefore(instant);
            RunTo(instant);
            if (IsInDoubt()) why = FallBack(instant);
        });
        return why;
    }

    const detail::RecordingIndex* Index() {
        if (!index && reader.CanSeek()) index = reader.Survey();
        return index && !index->keyframes.empty() ? &*index : nullptr;
    }

    nanoseconds until;
    detail::RecordingReader reader;
    detail::Replayer replayer;

private:
    /// Gives the replayer records until it has a frame to run.
    void ReadAhead() {
        try {
            while (!replayer.IsSettled() && !replayer.NextEnd()) {
                std::optional<detail::Record> record = reader.Next();
                // A difference that follows a restored keyframe may be that keyframe's fault, so its fields are not
                // sought.
                const bool givesUp = record && restoredAt && replayer.IsSeekingFields() &&
                                     std::holds_alternative<detail::RecordedFrame>(*record);
                if (!record || givesUp) return replayer.End();
                const bool isKeyframe = std::holds_alternative<detail::Keyframe>(*record);
                replayer.Take(std::move(*record));
                if (isKeyframe && Now() > vettedUpTo) Vet();
            }
        } catch (const detail::DamagedRecording& damage) {
            replayer.End(damage.what());
        }
    }

    /// Before format 3 nothing watched undeclared members, so such a keyframe is used only once a replay has passed it.
    [[nodiscard]] bool NeedsVetting() const { return reader.Decoder().Version() < 3; }

    void Vet() {
        if (!NeedsVetting() || replayer.GetVerdict().kind != Verdict::Kind::Same) return;
        vettedUpTo = Now();
        if (std::string blocker = detail::Inspector{replayer.Manager()}.Blocker(); !blocker.empty())
            foundBlockers[Now()] = std::move(blocker);
    }

    [[nodiscard]] const std::string& BlockerOf(const detail::IndexedKeyframe& keyframe) const {
        const auto found = foundBlockers.find(keyframe.place.now);
        return found != foundBlockers.end() ? found->second : keyframe.blocker;
    }

    void RunTo(nanoseconds instant) {
        const auto hasMore = [&] { return replayer.NextEnd().value_or(nanoseconds::max()) <= instant; };
        if (hasMore())
            detail::FrameLoop{replayer}.Run([&](const FrameResult& /*frame*/) { return ReadAhead(), hasMore(); });
    }

    void Unwatched(const std::function<void()>& work) { detail::Playback{replayer.Manager()}.Unwatched(work); }

    /// Goes to the latest place from which `instant` can be reached. Says why, if that is not its last keyframe.
    std::string GoBefore(nanoseconds instant) {
        const bool canGoOn = !replayer.IsSettled() && Now() <= instant;
        if (Index() == nullptr) return "";
        const auto& keyframes = index->keyframes;
        const auto isAfter = [](nanoseconds time, const detail::IndexedKeyframe& one) { return time < one.place.now; };
        const nanoseconds latest = NeedsVetting() ? std::min(instant, vettedUpTo) : instant;
        const auto nearest = std::upper_bound(keyframes.begin() + 1, keyframes.end(), latest, isAfter) - 1;
        auto usable = nearest;
        while (usable != keyframes.begin() && !(doubt.empty() && BlockerOf(*usable).empty())) --usable;

        if (!canGoOn || usable->place.now > Now()) GoTo(*usable);
        if (Now() >= nearest->place.now || IsInDoubt()) return "";
        const std::string cause = !doubt.empty() ? doubt
                                                 : fmt::format("the keyframe at {} cannot be restored: {}",
                                                               FormatDuration(nearest->place.now), BlockerOf(*nearest));
        return fmt::format("replayed from {}, because {}", FormatDuration(Now()), cause);
    }

    void GoTo(const detail::IndexedKeyframe& keyframe) {
        reader.Resume(keyframe.place);
        restoredAt.reset();
        if (&keyframe == &index->keyframes.front()) {
            replayer.Restart();
        } else {
            restoredAt = keyframe.place.now;
            replayer.RestoreNextKeyframe();
        }
        ReadAhead();
    }

    /// True if the replay has gone wrong after a keyframe was restored, which may be the fault of state that it lacks.
    [[nodiscard]] bool IsInDoubt() const {
        const Verdict::Kind kind = replayer.GetVerdict().kind;
        return restoredAt && (kind == Verdict::Kind::Differs || (kind == Verdict::Kind::Damaged && Now() < index->end));
    }

    /// Replays from the start to `instant`, and uses no keyframe again. Says why, if that has put it right.
    std::string FallBack(nanoseconds instant) {
        doubt = fmt::format("the keyframe at {} led to the wrong hash; `check` finds state that is not declared",
                            FormatDuration(*restoredAt));
        for (const std::string& note : replayer.GetVerdict().notes) {
            if (note.starts_with(detail::awakeChanged)) doubt = note;
        }
        GoTo(index->keyframes.front());
        RunTo(instant);
        if (replayer.GetVerdict().kind == Verdict::Kind::Differs) return "";
        const std::string why = "replayed from the start, because " + doubt;
        replayer.Note(why);
        return why;
    }

    std::optional<detail::RecordingIndex> index;
    nanoseconds vettedUpTo{};
    std::map<nanoseconds, std::string> foundBlockers;
    /// The keyframe that the state has come from, unless that is the first.
    std::optional<nanoseconds> restoredAt;
    /// Why no keyframe is used, if none is.
    std::string doubt;
};

Player::Player(const Game& game, std::istream& stream, const PlayerOptions& options)
    : reel(std::make_unique<Reel>(game, stream, options)) {}

Player::~Player() = default;

std::optional<nanoseconds> Player::NextEnd() const { return reel->NextEnd(); }

FrameResult Player::RunNext(nanoseconds /*due*/) { return reel->RunNext(); }

bool Player::Step() {
    detail::Inspector{Manager()}.ExpectOutside("Step");
    if (!NextEnd()) return false;
    reel->RunNext();
    return true;
}

const Verdict& Player::Run() {
    detail::Inspector{Manager()}.ExpectOutside("Run");
    detail::FrameLoop{*this}.RunToEnd();
    return GetVerdict();
}

std::string Player::Seek(Duration instant) {
    detail::Inspector{Manager()}.ExpectOutside("Seek");
    if (detail::Inspector{Manager()}.IsBeingRecorded()) throw Error("a replay that is being recorded cannot seek");
    if (instant.Nanoseconds() < reel->Now() && !reel->reader.CanSeek()) {
        throw InputError("this recording comes from a stream that cannot go back; save it to a file first");
    }
    return reel->Seek(instant.Nanoseconds());
}

std::optional<Player::Span> Player::GetSpan() {
    const detail::RecordingIndex* const index = reel->Index();
    if (index == nullptr) return std::nullopt;
    return Span{index->keyframes.front().place.now, index->end};
}

void Player::OnOutput(std::function<void(const std::string&, const std::string&)> handler) {
    reel->replayer.OnOutput(std::move(handler));
}

const Verdict& Player::GetVerdict() const { return reel->replayer.GetVerdict(); }

SceneManager& Player::Manager() { return reel->replayer.Manager(); }

}  // namespace tactus
