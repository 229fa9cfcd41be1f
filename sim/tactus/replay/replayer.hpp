#pragma once

#include <tactus/replay/records.hpp>
#include <tactus/replay/verdict.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// Throws InputError if the recording is of another game, or of a scene that this one lacks.
void ExpectReplayable(const Game& game, const RecordingHeader& header);

/// A simulation with the settings and the edition of a recording, and no scene yet.
SceneManager ManagerFor(const Game& game, const RecordingHeader& header);

/// Runs a simulation from records, wherever they come from, and checks it against them.
class Replayer {
public:
    /// Throws as ExpectReplayable does.
    Replayer(const Game& game, RecordingHeader recorded, bool verify);

    void Apply(Event event);
    FrameResult Apply(const RecordedFrame& frame);
    /// Throws DamagedRecording, or InputError if the recording starts from this keyframe and the game refuses it.
    void Apply(const Keyframe& keyframe);
    /// Runs the steps of part of a frame, which nothing can check.
    FrameResult AdvanceBy(std::chrono::nanoseconds length);
    /// The next record is the first keyframe again.
    void Restart();
    /// The next record is a later keyframe, to go on from. If it cannot be restored, the replay differs there.
    void RestoreNextKeyframe();
    void Note(std::string note) { verdict.notes.push_back(std::move(note)); }
    /// No more records will come; `damage` says why, unless the recording was whole.
    void End(const std::string& damage = {});

    /// A frame has differed, and the records up to the next keyframe would name the fields.
    [[nodiscard]] bool IsSeekingFields() const { return verdict.kind == Verdict::Kind::Differs && !settled; }
    /// Further records would change nothing.
    [[nodiscard]] bool IsSettled() const { return settled; }
    [[nodiscard]] const Verdict& GetVerdict() const { return verdict; }
    [[nodiscard]] SceneManager& Manager() { return manager; }

private:
    /// The message of the SimulationError that `work` throws, if it does.
    template <class Work>
    std::optional<std::string> Attempt(Work work);
    void NoteFailure(const std::optional<std::string>& recorded, const std::optional<std::string>& replayed);
    void NoteDifference();
    void Begin();
    void Restore(const Keyframe& keyframe, const StateImage& image);

    RecordingHeader header;
    SceneManager manager;
    bool verify;
    Verdict verdict;
    bool settled = false;
    bool restoresKeyframe = false;
};

}  // namespace tactus::detail
