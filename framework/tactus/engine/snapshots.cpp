#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/engine/snapshots.hpp>
#include <tactus/state/compare.hpp>

namespace tactus::detail {

StateParts& Snapshots::Parts() {
    simulation.calls.GetGate().ExpectThread();
    if (simulation.calls.IsInside()) throw Error("the state cannot be read from inside a callback");
    if (!memory) memory = std::make_unique<Memory>(simulation);
    return memory->parts;
}

StateImage Snapshots::Capture() {
    StateImage image;
    Capture(image);
    return image;
}

std::string Snapshots::Blocker() const {
    if (simulation.calls.Failure()) return "it has failed";
    if (simulation.calls.HasDeferredWork()) return "a change to its scenes or objects is waiting";
    std::string blocker = simulation.objects.Blocker();
    if (blocker.empty()) blocker = simulation.services.Blocker();
    if (blocker.empty()) blocker = simulation.scenes.Blocker();
    return blocker.empty() ? simulation.watch.Blocker() : blocker;
}

std::vector<std::string> Snapshots::Undeclared() const {
    std::vector<std::string> sentences;
    for (const auto& omissions :
         {simulation.scenes.Undeclared(), simulation.objects.Undeclared(), simulation.services.Undeclared()}) {
        for (const std::string& omission : omissions)
            sentences.push_back(omission + ", so nothing of that class was checked");
    }
    return sentences;
}

void Snapshots::Save(Snapshot& snapshot) {
    StateParts& parts = Parts();
    if (const std::string blocker = Blocker(); !blocker.empty())
        throw Error("the simulation cannot be saved: " + blocker);
    if (snapshot.contents.use_count() != 1) snapshot.contents = std::make_shared<SnapshotContents>();
    SnapshotContents& contents = *snapshot.contents;
    try {
        parts.Capture(contents.image);
    } catch (...) {
        snapshot = {};
        throw;
    }
    contents.game = simulation.game.Name();
    contents.now = std::chrono::nanoseconds{simulation.Now()};
    contents.seed = simulation.settings.Seed();
    contents.settings = simulation.settings.Shared();
    simulation.pending.Save(contents.pending);
    contents.classes = simulation.game.classes;
    contents.edition = simulation.calls.GetEdition();
}

RestoreNotes Snapshots::Restore(const Snapshot& snapshot) {
    const SnapshotContents& contents = snapshot.Contents();
    AdmitRestore();
    RestoreNotes notes;
    if (contents.classes == simulation.game.classes && contents.edition == simulation.calls.GetEdition()) {
        AdoptSettings(contents.settings, contents.seed);
        notes.awakeChanges = Replace(contents.image, true);
    } else if (contents.game != simulation.game.Name()) {
        throw InputError(fmt::format("this snapshot is of the game {}, not {}", Excerpt(contents.game),
                                     Excerpt(simulation.game.Name())));
    } else {
        Settings settings = *contents.settings;
        settings.seed = contents.seed;
        notes = RestoreForeign(contents.image, &settings);
    }
    if (rules::RestoreEndsAbandonedHolds(simulation.calls.GetEdition()))
        simulation.clocks.GetTimeline().EndAbandonedHolds();
    simulation.pending.Load(contents.pending, simulation.Now());
    return notes;
}

RestoreNotes Snapshots::Restore(const StateImage& image) {
    AdmitRestore();
    return RestoreForeign(image, nullptr);
}

template <class Work>
void Snapshots::Overwrite(bool toTheStart, Work work) {
    simulation.calls.SetFailure(nullptr);
    simulation.stepper.Reset(toTheStart);
    if (simulation.pending.NextInstant() != neverDue) simulation.pending.Load({}, 0);
    simulation.RunForProgram([&] {
        simulation.calls.Enter(Activity::Change);
        simulation.calls.NameCallback("Restore");
        work();
    });
}

void Snapshots::Restart(const Settings& settings, const std::function<void()>& open) {
    AdmitRestore();
    const SettingsStore supplies{std::make_shared<const Settings>(simulation.game.Defaults()), settings};
    AdoptSettings(supplies.Shared(), supplies.Seed());
    Restart(supplies.Seed(), open);
}

void Snapshots::Restart(std::uint64_t seed, const std::function<void()>& open) {
    AdmitRestore();
    simulation.settings.SetSeed(seed);
    simulation.random.SetSeed(seed);
    Overwrite(true, [&] { simulation.Restart(); });
    try {
        open();
    } catch (...) {
        simulation.services.EndRestart();
        throw;
    }
    simulation.services.EndRestart();
}

void Snapshots::AdmitRestore() {
    simulation.calls.ExpectOutside("Restore");
    simulation.calls.GetGate().Admit();
}

void Snapshots::AdoptSettings(std::shared_ptr<const Settings> settings, std::uint64_t seed) {
    simulation.settings.Adopt(std::move(settings), seed);
    simulation.clocks.GetTimeline().SetRates(simulation.settings.Rates());
    simulation.random.SetSeed(seed);
}

// Another simulation loads the image first, so that this one is untouched if it is refused.
RestoreNotes Snapshots::RestoreForeign(const StateImage& image, const Settings* settings) {
    Simulation trial{simulation.game, settings != nullptr ? *settings : Settings{}, simulation.calls.GetEdition()};
    RestoreNotes notes;
    StateImage checked;
    try {
        const EditionScope scope{runningEdition};
        StateParts& parts = trial.snapshots.Parts();
        trial.calls.Enter(Activity::Change);
        parts.Load(image, {.notes = &notes.upgrades});
        parts.Capture(checked);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("this snapshot cannot be restored: {}", error.what()));
    }
    if (settings != nullptr) AdoptSettings(trial.settings.Shared(), trial.settings.Seed());
    notes.awakeChanges = Replace(checked, false);
    return notes;
}

std::vector<std::string> Snapshots::Replace(const StateImage& image, bool reuse) {
    Calls& calls = simulation.calls;
    StateParts& parts = Parts();
    const Loading loading{.reuse = reuse, .isSettled = !calls.Failure() && !simulation.scenes.HasQuit()};
    bool anyAwake = false;
    Overwrite(false, [&] {
        parts.Load(image, loading);
        simulation.DropDeferredWork();
        calls.NameCallback("Awake");
        calls.Caller().node = 0;
        calls.GetGate().phase = Gate::Phase::Waking;
        for (const bool hasAwake :
             {simulation.services.WakeAll(), simulation.scenes.WakeAll(), simulation.objects.WakeAll()})
            anyAwake = anyAwake || hasAwake;
        if (anyAwake) simulation.watch.RenewAll();
        calls.GetGate().phase = Gate::Phase::Running;
    });
    return anyAwake ? ChangesByAwake(image) : std::vector<std::string>{};
}

std::vector<std::string> Snapshots::ChangesByAwake(const StateImage& restored) {
    Capture(memory->awoken);
    if (memory->awoken.bytes.Bytes() == restored.bytes.Bytes()) return {};
    std::vector<std::string> sentences;
    try {
        for (const FieldDifference& field : Compare(restored, memory->awoken)) {
            sentences.push_back(fmt::format("Awake changed {}{}{} from {} to {} after it was restored", field.owner,
                                            field.path.empty() ? "" : ": ", field.path, field.left, field.right));
        }
    } catch (const Error& error) {
        sentences.push_back(fmt::format("Awake changed the state after it was restored, and {}", error.what()));
    }
    return sentences;
}

}  // namespace tactus::detail
