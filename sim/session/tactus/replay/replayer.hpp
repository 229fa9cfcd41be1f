#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <tactus/core/edition.hpp>
#include <tactus/math/guard.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/replay/format.hpp>
#include <tactus/replay/verdict.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::detail {

/// A simulation with the settings and the edition of a recording, and no scene yet.
inline SceneManager ManagerFor(const Game& game, const RecordingHeader& header) {
    const EditionScope scope{header.edition};
    return SceneManager{game, header.settings};
}

inline void ApplyEvent(SceneManager& manager, Event event) {
    const std::chrono::nanoseconds at = event.at;
    manager.FeedAt(at, std::move(event));
}

/// A recorded frame has the length that it came to, so no budget cuts it again.
inline FrameResult ApplyFrame(SceneManager& manager, std::chrono::nanoseconds length, bool isFrame) {
    return isFrame ? manager.RunFrame(length, {.steps = 0}) : manager.Advance(length);
}

/// Throws InputError if the recording is of another game, or of a scene that this one lacks.
void ExpectReplayable(const Game& game, const RecordingHeader& header);

/// Runs a simulation from records, wherever they come from, and checks it against them.
class Replayer final : public FrameSource {
public:
    /// Throws as ExpectReplayable does.
    Replayer(const Game& game, RecordingHeader recorded, bool verify);

    /// As SceneManager::OnOutput. Before the first frame, the handler also gets what loading the scene emitted.
    void OnOutput(std::function<void(const std::string& name, const std::string& value)> handler);

    /// Takes the next record after the header. A frame is kept for RunNext, which must be called before the next Take.
    /// Throws DamagedRecording, or InputError if the recording starts from this keyframe and the game refuses it.
    void Take(Record record);
    [[nodiscard]] std::optional<std::chrono::nanoseconds> NextEnd() const override;
    FrameResult RunNext(std::chrono::nanoseconds due) override;
    /// In place of RunNext: runs the steps of part of the frame, which nothing can check, and ends the replay.
    FrameResult AdvanceBy(std::chrono::nanoseconds length);
    /// The next record is the first keyframe again.
    void Restart();
    /// The next record is a later keyframe, to go on from. If it cannot be restored, the replay differs there.
    void RestoreNextKeyframe();
    /// Goes back or on to a snapshot of this replay, which was taken after that frame. The next record is the first
    /// that follows the frame. False if an Awake changed what was restored.
    bool Restore(const Snapshot& snapshot, std::uint64_t frame);
    void Note(std::string note) { verdict.notes.push_back(std::move(note)); }
    /// Notes the likely cause of a difference, in place of the advice on keyframes that would follow it.
    void Explain(std::string cause) {
        Note(std::move(cause));
        isExplained = true;
    }
    /// No more records will come; `damage` says why, unless the recording was whole.
    void End(const std::string& damage = {});

    /// A frame has differed, and the records up to the next keyframe would name the fields.
    [[nodiscard]] bool IsSeekingFields() const { return verdict.kind == Verdict::Kind::Differs && !settled; }
    /// Further records would change nothing.
    [[nodiscard]] bool IsSettled() const { return settled; }
    /// What an Awake changed in the keyframe that was last restored; empty if nothing.
    [[nodiscard]] const std::string& AwakeChange() const { return awakeChange; }
    [[nodiscard]] const Verdict& GetVerdict() const { return verdict; }
    [[nodiscard]] SceneManager& Manager() override { return manager; }
    [[nodiscard]] const SceneManager& Manager() const { return manager; }

private:
    /// The message of the SimulationError that `work` throws, if it does.
    template <class Work>
    std::optional<std::string> Attempt(Work work);
    FrameResult Apply(const RecordedFrame& frame);
    void Apply(const Keyframe& keyframe);
    void NoteFailure(const std::optional<std::string>& recorded, const std::optional<std::string>& replayed);
    void NoteDifference();
    void Begin();
    void Restore(const Keyframe& keyframe, const StateImage& image);

    RecordingHeader header;
    SceneManager manager;
    bool verify;
    Verdict verdict;
    std::string awakeChange;
    std::optional<RecordedFrame> next;
    std::vector<std::pair<std::string, std::string>> openingOutputs;
    LibmCalls libmCalls = 0;
    bool isExplained = false;
    bool settled = false;
    bool restoresKeyframe = false;
};

}  // namespace tactus::detail
