#include <fmt/core.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation_scratch.hpp>
#include <tactus/scene/snapshot_contents.hpp>
#include <tactus/state/compare.hpp>
#include <tactus/time/null_time_service.hpp>

// The part of Simulation that restores.
namespace tactus::detail {

std::vector<std::string> Simulation::Restore(const Snapshot& snapshot) {
    const SnapshotContents& contents = snapshot.Contents();
    AdmitRestore();
    std::vector<std::string> notes;
    if (contents.origin.lock() == scratch) {
        AdoptSettings(contents.settings, contents.seed);
        notes =
            Replace(contents.image,
                    {.reuse = true, .objectsVersion = failure ? std::nullopt : std::optional{contents.objectsVersion}});
    } else {
        if (contents.game != game.Name()) {
            throw InputError(
                fmt::format("this snapshot is of the game {}, not {}", Excerpt(contents.game), Excerpt(game.Name())));
        }
        std::optional settings = *contents.settings;
        settings->seed = contents.seed;
        notes = RestoreForeign(contents.image, settings);
    }
    if (rules::RestoreEndsAbandonedHolds(edition)) timeline.EndAbandonedHolds();
    pending.Load(contents.pending, timeline.Now());
    return notes;
}

std::vector<std::string> Simulation::Restore(const StateImage& image) {
    AdmitRestore();
    return RestoreForeign(image, std::nullopt);
}

void Simulation::Restart(const Settings& settings, const std::function<void()>& open) {
    AdmitRestore();
    Simulation blank{game, settings, edition};
    StateImage image;
    blank.Capture(image);
    AdoptSettings(blank.supplies.Shared(), blank.supplies.Seed());
    Replace(image, {.restarts = true});
    hasRun = false;
    gate.outsideChanges = 0;
    try {
        open();
    } catch (...) {
        services.EndRestart();
        throw;
    }
    services.EndRestart();
}

void Simulation::AdmitRestore() {
    ExpectOutside("Restore");
    gate.Admit();
    Scratch();
}

void Simulation::AdoptSettings(std::shared_ptr<const Settings> settings, std::uint64_t seed) {
    supplies.Adopt(std::move(settings), seed);
    timeline.SetRates(supplies.Rates());
    random.SetSeed(seed);
}

// Another simulation tries it first, so that this one is untouched if it is refused.
std::vector<std::string> Simulation::RestoreForeign(const StateImage& image, const std::optional<Settings>& settings) {
    Simulation trial{game, settings.value_or(Settings{}), edition};
    std::vector<std::string> notes;
    StateImage checked;
    trial.hostEdition = runningEdition;
    const EditionScope scope{runningEdition};
    try {
        trial.Scratch();
        trial.Enter(Activity::Change);
        trial.Load(image, {.notes = &notes});
        trial.Enter(Activity::Idle);
        trial.Capture(checked);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("this snapshot cannot be restored: {}", error.what()));
    }
    if (settings) AdoptSettings(trial.supplies.Shared(), trial.supplies.Seed());
    for (std::string& note : Replace(checked, {})) notes.push_back(std::move(note));
    return notes;
}

std::vector<std::string> Simulation::Replace(const StateImage& image, const Loading& loading) {
    bool mayHaveChanged = false;
    failure = nullptr;
    hasRun = true;
    reachedLastTick = false;
    pending.Load({}, 0);
    Guarded([&] {
        Enter(Activity::Change);
        callback = "Restore";
        Load(image, loading);
        callback = "Awake";
        caller.node = 0;
        for (const bool hasAwake : {services.WakeAll(), stack.WakeAll(), objects.WakeAll()})
            mayHaveChanged = mayHaveChanged || hasAwake;
        Enter(Activity::Host);
        Settle();
    });
    return mayHaveChanged ? ChangesByAwake(image) : std::vector<std::string>{};
}

std::vector<std::string> Simulation::ChangesByAwake(const StateImage& restored) {
    Capture(scratch->awoken);
    if (scratch->awoken.bytes.Bytes() == restored.bytes.Bytes()) return {};
    std::vector<FieldDifference> fields{{"the state", "", "one thing", "another"}};
    try {
        fields = Compare(restored, scratch->awoken);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a state too large to compare is named as a whole.
    }
    std::vector<std::string> sentences;
    sentences.reserve(fields.size());
    for (const FieldDifference& field : fields) {
        sentences.push_back(fmt::format("{} {}{}{} from {} to {} after it was restored", awakeChanged, field.owner,
                                        field.path.empty() ? "" : ": ", field.path, field.left, field.right));
    }
    return sentences;
}

// Nodes come and go first, so that whatever their destructors do is then overwritten.
void Simulation::Load(const StateImage& image, const Loading& loading) {
    ImageReader& reader = scratch->reader;
    reader.Open(image, {&timeline, this}, loading.notes);
    gate.restoring = true;
    stack.CancelTasks();
    reader.ReadRecord("stack", scratch->stack);
    stack.Load(scratch->stack, loading.reuse);

    const bool sameObjects = loading.objectsVersion == objects.Version();
    if (!sameObjects) {
        scratch->objectsVersion.reset();
        reader.ReadRecord("objects", scratch->objects);
        objects.Load(scratch->objects, reader.KeysOf("object"), loading.reuse);
    }
    reader.ReadRecord("services", scratch->services);
    services.Load(scratch->services, loading.reuse);

    if (loading.restarts) {
        stack.DropSpares();
        services.BeginRestart();
    }
    LoadTimeAndInput(reader, loading);
    if (!sameObjects) objects.ListAll();
    if (loading.objectsVersion) objects.SetVersion(*loading.objectsVersion);

    for (const auto& stacked : stack.Scenes()) reader.ReadFields("scene", stacked->id, *stacked->scene);
    for (const auto& [id, object] : objects.Entries()) {
        if (object != nullptr) reader.ReadFields("object", id, *object);
    }
    for (const auto* entry : services.Stateful()) reader.ReadFields("service", 0, *entry->service.stateful);
    reader.ExpectEnd();
    gate.restoring = unsettled = false;
    outputs.clear();
}

void Simulation::LoadTimeAndInput(ImageReader& reader, const Loading& loading) {
    reader.ReadRecord("time", scratch->timeline);
    reader.ReadRecord("last frame", scratch->lastFrame);
    reader.ReadRecord("input", scratch->input);
    reader.ReadRecord("unread input", scratch->unread);
    reader.ReadRecord("random", random.inSteps);
    reader.ReadRecord("update random", random.inUpdate);

    const std::vector<ReaderState>& readers = scratch->input.readers;
    timeline.Load(scratch->timeline, scratch->lastFrame, readers.size());
    const auto hasReader = [&](const StoredClock& clock) {
        const ReaderState& state = readers[Timeline::SlotOf(clock.handle)];
        return state.exists && state.motion == timeline.Get(clock.handle).GetMotion();
    };
    if (random.inSteps.clocks.size() != readers.size() || !std::ranges::all_of(scratch->timeline.clocks, hasReader)) {
        throw FormatError("its clocks do not fit its input");
    }
    input.Load(scratch->input, scratch->unread);

    for (const auto& stacked : stack.Scenes()) {
        if (stacked != stack.Scenes().back()) input.SetCovered(stacked->id, true);
    }
    scratch->places.clear();
    for (const char* role : {"input places", "update places"}) {
        std::vector<StoredPlace> places;
        if (reader.HasRecord(role)) reader.ReadRecord(role, places);
        scratch->places.insert(scratch->places.end(), places.begin(), places.end());
    }
    objects.LoadPlaces(scratch->places);

    const bool isPlain = dynamic_cast<const NullTimeService*>(timeService) != nullptr;
    if (loading.restarts) timeline.SetPlain(isPlain);
    if (timeline.IsPlain() != isPlain) {
        services.Install(
            AnyService::Of<ITimeService>(timeline.IsPlain() ? std::make_unique<NullTimeService>() : nullptr));
    }
}

}  // namespace tactus::detail
