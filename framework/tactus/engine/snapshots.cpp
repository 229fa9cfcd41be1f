#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/playback.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/engine/snapshot_contents.hpp>
#include <tactus/state/compare.hpp>

namespace tactus::detail {

StateParts& Snapshots::Parts() {
    world.calls.GetGate().ExpectThread();
    if (world.calls.IsInside()) throw Error("the state cannot be read from inside a callback");
    if (!memory) memory = std::make_unique<Memory>(world);
    return memory->parts;
}

std::string Snapshots::Blocker() const {
    if (world.calls.Failure()) return "it has failed";
    if (world.calls.HasDeferredWork()) return "a change to its scenes or objects is waiting";
    std::string blocker = world.objects.Blocker();
    if (blocker.empty()) blocker = world.services.Blocker();
    if (blocker.empty()) blocker = world.scenes.Blocker();
    return blocker.empty() ? world.watch.Blocker() : blocker;
}

std::vector<std::string> Snapshots::Undeclared() const {
    std::vector<std::string> sentences;
    for (const auto& omissions : {world.scenes.Undeclared(), world.objects.Undeclared(), world.services.Undeclared()}) {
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
    contents.game = world.game.Name();
    contents.now = std::chrono::nanoseconds{world.Now()};
    contents.seed = world.supplies.Seed();
    contents.settings = world.supplies.Shared();
    world.pending.Save(contents.pending);
    contents.classes = world.game.classes;
    contents.edition = world.calls.GetEdition();
}

std::vector<std::string> Snapshots::Restore(const Snapshot& snapshot) {
    const SnapshotContents& contents = snapshot.Contents();
    AdmitRestore();
    std::vector<std::string> notes;
    if (contents.classes == world.game.classes && contents.edition == world.calls.GetEdition()) {
        AdoptSettings(contents.settings, contents.seed);
        notes = Replace(contents.image, true);
    } else if (contents.game != world.game.Name()) {
        throw InputError(
            fmt::format("this snapshot is of the game {}, not {}", Excerpt(contents.game), Excerpt(world.game.Name())));
    } else {
        Settings settings = *contents.settings;
        settings.seed = contents.seed;
        notes = RestoreForeign(contents.image, &settings);
    }
    if (rules::RestoreEndsAbandonedHolds(world.calls.GetEdition())) world.clocks.GetTimeline().EndAbandonedHolds();
    world.pending.Load(contents.pending, world.Now());
    return notes;
}

std::vector<std::string> Snapshots::Restore(const StateImage& image) {
    AdmitRestore();
    return RestoreForeign(image, nullptr);
}

template <class Work>
void Snapshots::Overwrite(bool toTheStart, Work work) {
    world.calls.SetFailure(nullptr);
    stepper.Reset(toTheStart);
    if (world.pending.NextInstant() != neverDue) world.pending.Load({}, 0);
    changer.RunForHost([&] {
        world.calls.Enter(Activity::Change);
        world.calls.NameCallback("Restore");
        work();
    });
}

void Snapshots::Restart(const Settings& settings, const std::function<void()>& open) {
    AdmitRestore();
    const Supplies supplies{std::make_shared<const Settings>(world.game.Defaults()), settings};
    AdoptSettings(supplies.Shared(), supplies.Seed());
    Restart(supplies.Seed(), open);
}

void Snapshots::Restart(std::uint64_t seed, const std::function<void()>& open) {
    AdmitRestore();
    world.supplies.SetSeed(seed);
    world.random.SetSeed(seed);
    Overwrite(true, [&] {
        world.Restart();
        changer.DropDeferredWork();
    });
    try {
        open();
    } catch (...) {
        world.services.EndRestart();
        throw;
    }
    world.services.EndRestart();
}

void Snapshots::AdmitRestore() {
    world.calls.ExpectOutside("Restore");
    world.calls.GetGate().Admit();
}

void Snapshots::AdoptSettings(std::shared_ptr<const Settings> settings, std::uint64_t seed) {
    world.supplies.Adopt(std::move(settings), seed);
    world.clocks.GetTimeline().SetRates(world.supplies.Rates());
    world.random.SetSeed(seed);
}

// Another simulation loads the image first, so that this one is untouched if it is refused.
std::vector<std::string> Snapshots::RestoreForeign(const StateImage& image, const Settings* settings) {
    Simulation trial{world.game, settings != nullptr ? *settings : Settings{}, world.calls.GetEdition()};
    std::vector<std::string> notes;
    StateImage checked;
    try {
        const EditionScope scope{runningEdition};
        StateParts& parts = trial.snapshots.Parts();
        trial.world.calls.Enter(Activity::Change);
        parts.Load(image, {.notes = &notes});
        parts.Capture(checked);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("this snapshot cannot be restored: {}", error.what()));
    }
    if (settings != nullptr) AdoptSettings(trial.world.supplies.Shared(), trial.world.supplies.Seed());
    for (std::string& note : Replace(checked, false)) notes.push_back(std::move(note));
    return notes;
}

std::vector<std::string> Snapshots::Replace(const StateImage& image, bool reuse) {
    Calls& calls = world.calls;
    StateParts& parts = Parts();
    const Loading loading{.reuse = reuse, .isSettled = !calls.Failure() && !world.scenes.HasQuit()};
    bool anyAwake = false;
    Overwrite(false, [&] {
        parts.Load(image, loading);
        changer.DropDeferredWork();
        calls.NameCallback("Awake");
        calls.Caller().node = 0;
        calls.GetGate().waking = true;
        for (const bool hasAwake : {world.services.WakeAll(), world.scenes.WakeAll(), world.objects.WakeAll()})
            anyAwake = anyAwake || hasAwake;
        if (anyAwake) world.watch.RenewAll();
        calls.GetGate().waking = false;
    });
    return anyAwake ? ChangesByAwake(image) : std::vector<std::string>{};
}

std::vector<std::string> Snapshots::ChangesByAwake(const StateImage& restored) {
    Capture(memory->awoken);
    if (memory->awoken.bytes.Bytes() == restored.bytes.Bytes()) return {};
    std::vector<std::string> sentences;
    try {
        for (const FieldDifference& field : Compare(restored, memory->awoken)) {
            sentences.push_back(fmt::format("{} {}{}{} from {} to {} after it was restored", awakeChanged, field.owner,
                                            field.path.empty() ? "" : ": ", field.path, field.left, field.right));
        }
    } catch (const Error& error) {
        sentences.push_back(fmt::format("{} the state after it was restored, and {}", awakeChanged, error.what()));
    }
    return sentences;
}

}  // namespace tactus::detail
