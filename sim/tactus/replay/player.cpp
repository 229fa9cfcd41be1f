#include <algorithm>

#include <fmt/core.h>

#include <tactus/replay/decoder.hpp>
#include <tactus/replay/player.hpp>
#include <tactus/replay/replayer.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus {

using detail::FormatDuration;
using std::chrono::nanoseconds;

namespace {

detail::RecordingHeader HeaderToPlay(detail::RecordingHeader header, const PlayerOptions& options) {
    if (options.newestRules) header.edition = detail::newestEdition;
    return header;
}

}  // namespace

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
        if (!next || (Now() >= until && next->length > 0ns)) return std::nullopt;
        return std::min(Now() + next->length, until);
    }

    FrameResult RunNext() {
        detail::SimulationOf(replayer.Manager()).ExpectOutside("Step");
        const FrameResult result = RunFrame();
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
    /// Applies records up to the next frame, and keeps that.
    void ReadAhead() {
        next.reset();
        try {
            while (!replayer.IsSettled() && !next) Apply(reader.Next());
        } catch (const detail::DamagedRecording& damage) {
            replayer.End(damage.what());
        }
    }

    void Apply(std::optional<detail::Record> record) {
        if (!record) return replayer.End();
        if (auto* event = std::get_if<Event>(&*record)) replayer.Apply(std::move(*event));
        if (const auto* keyframe = std::get_if<detail::Keyframe>(&*record)) replayer.Apply(*keyframe);
        if (auto* frame = std::get_if<detail::RecordedFrame>(&*record)) {
            if (!replayer.IsSeekingFields()) {
                next = std::move(*frame);
            } else if (restoredAt) {
                replayer.End();
            } else {
                replayer.Apply(*frame);
            }
        }
    }

    FrameResult RunFrame() {
        const nanoseconds length = *NextEnd() - Now();
        const FrameResult result = length < next->length ? replayer.AdvanceBy(length) : replayer.Apply(*next);
        ReadAhead();
        return result;
    }

    void RunTo(nanoseconds instant) {
        while (next && Now() + next->length <= instant) RunFrame();
    }

    /// Observers and the output handler see nothing of a seek.
    template <class Work>
    void Unwatched(Work work) {
        detail::Simulation& simulation = detail::SimulationOf(replayer.Manager());
        detail::Simulation::Watchers watchers = simulation.TakeWatchers();
        try {
            work();
        } catch (...) {
            simulation.GiveWatchers(std::move(watchers));
            throw;
        }
        simulation.GiveWatchers(std::move(watchers));
    }

    /// Goes to the latest place from which `instant` can be reached. Says why, if that is not its last keyframe.
    std::string GoBefore(nanoseconds instant) {
        const bool canGoOn = !replayer.IsSettled() && Now() <= instant;
        if (Index() == nullptr) return "";
        const auto& keyframes = index->keyframes;
        const auto isAfter = [](nanoseconds time, const detail::IndexedKeyframe& one) { return time < one.place.now; };
        const auto nearest = std::upper_bound(keyframes.begin() + 1, keyframes.end(), instant, isAfter) - 1;
        auto usable = nearest;
        while (usable != keyframes.begin() && !(doubt.empty() && usable->blocker.empty())) --usable;

        if (!canGoOn || usable->place.now > Now()) GoTo(*usable);
        if (Now() >= nearest->place.now || IsInDoubt()) return "";
        const std::string cause = !doubt.empty() ? doubt
                                                 : fmt::format("the keyframe at {} cannot be restored: {}",
                                                               FormatDuration(nearest->place.now), nearest->blocker);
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

    /// What went wrong may be the fault of state that the keyframe lacks.
    [[nodiscard]] bool IsInDoubt() const {
        const Verdict::Kind kind = replayer.GetVerdict().kind;
        return restoredAt && (kind == Verdict::Kind::Differs || (kind == Verdict::Kind::Damaged && Now() < index->end));
    }

    std::string FallBack(nanoseconds instant) {
        doubt = fmt::format("the keyframe at {} led to the wrong hash; `check` finds state that is not declared",
                            FormatDuration(*restoredAt));
        for (const std::string& note : replayer.GetVerdict().notes) {
            if (note.starts_with(detail::Simulation::awakeChanged)) doubt = note;
        }
        GoTo(index->keyframes.front());
        RunTo(instant);
        if (replayer.GetVerdict().kind == Verdict::Kind::Differs) return "";
        const std::string why = "replayed from the start, because " + doubt;
        replayer.Note(why);
        return why;
    }

    std::optional<detail::RecordedFrame> next;
    std::optional<detail::RecordingIndex> index;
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
    if (!NextEnd()) return false;
    reel->RunNext();
    return true;
}

const Verdict& Player::Run() {
    while (Step()) {
    }
    return GetVerdict();
}

std::string Player::Seek(Duration instant) {
    detail::SimulationOf(Manager()).ExpectOutside("Seek");
    if (detail::SimulationOf(Manager()).gate.locks > 0) throw Error("a replay that is being recorded cannot seek");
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

const Verdict& Player::GetVerdict() const { return reel->replayer.GetVerdict(); }

SceneManager& Player::Manager() { return reel->replayer.Manager(); }

}  // namespace tactus
