#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/engine/snapshots.hpp>
#include <tactus/time/time_service.hpp>

namespace tactus::detail {

/// Turns the parts of a simulation into bytes, and back. It reuses its buffers, so that hashing, saving and loading in
/// every frame allocate nothing.
class StateParts {
public:
    explicit StateParts(Simulation& simulation) : simulation(simulation), timeline(simulation.clocks.GetTimeline()) {}

    [[nodiscard]] std::uint64_t Hash() {
        packer.BeginHash();
        Pack();
        return packer.EndHash();
    }

    void Capture(StateImage& image) {
        packer.BeginImage(image);
        Pack();
        packer.EndImage();
    }

    /// Calls no Awake. With `reuse`, the nodes that exist may be kept; `isSettled` says that each object among them has
    /// started and stands in its lists. With `notes`, the image is checked and converted to this program's types, and
    /// each change is noted there. Throws FormatError, after which only destroying the simulation is safe.
    void Load(const StateImage& image, bool reuse, bool isSettled, std::vector<std::string>* notes) {
        reader.Open(image, {&timeline, &simulation}, notes);
        simulation.calls.GetGate().phase = Gate::Phase::Loading;
        reader.ReadRecord("input", input);
        reader.ReadRecord("unread input", unread);
        // Nodes come and go first, so that whatever their destructors do is then overwritten.
        const bool hasNewObjects = LoadNodes(reuse, isSettled);
        LoadClocks();
        if (hasNewObjects) simulation.objects.ListAll();
        LoadRest();
        // Fields come last, because one may refer to a hold, a scene or an object.
        for (const auto& stacked : simulation.scenes.Scenes()) reader.ReadFields("scene", stacked->id, *stacked->scene);
        for (const auto& [id, object] : simulation.objects.Entries()) {
            if (object != nullptr) reader.ReadFields("object", id, *object);
        }
        simulation.services.LoadFields(reader);
        reader.ExpectEnd();
        simulation.calls.GetGate().phase = Gate::Phase::Running;
    }

    /// The state after a restore's calls of Awake, to compare with what was restored.
    StateImage awoken;

private:
    /// The order is part of the hash. So that old hashes stay, a new record goes last, and only once a scene uses it.
    void Pack() {
        constexpr bool notHashed = false;
        timeline.Save(time);
        packer.AddRecord("time", time);
        timeline.Save(timings);
        if (!timings.empty()) packer.AddRecord("clock timing", timings);
        packer.AddRecord("input", simulation.input.State());
        packer.AddRecord("random", simulation.random.OfSteps());
        simulation.scenes.Save(stack);
        packer.AddRecord("stack", stack);
        packer.AddWritten<ObjectsState>("objects", WrittenObjects());
        simulation.services.Save(serviceKeys);
        packer.AddRecord("services", serviceKeys);
        simulation.nodeInput.Save(simulation.objects.FindTable(), false, places);
        if (!places.empty()) packer.AddRecord("input places", places);
        if (const auto& controls = simulation.input.GetControls().State(); !controls.empty())
            packer.AddRecord("controls", controls);

        simulation.scenes.PackFields(packer);
        simulation.objects.PackFields(packer);
        simulation.services.PackFields(packer);
        if (!packer.WantsEverything()) return;

        // These records are saved but not hashed, since most of them depend on the frame rate.
        timeline.Save(lastFrame);
        packer.AddRecord("last frame", lastFrame, notHashed);
        simulation.input.Save(unread);
        packer.AddRecord("unread input", unread, notHashed);
        packer.AddRecord("update random", simulation.random.OfUpdates(), notHashed);
        simulation.nodeInput.Save(simulation.objects.FindTable(), true, places);
        if (!places.empty()) packer.AddRecord("update places", places, notHashed);
        if (const Assets& saves = simulation.settings.Saves(); !saves.empty())
            packer.AddRecord("saves", saves, notHashed);
        if (const Roster& roster = simulation.input.GetRoster(); roster.HasChanged())
            packer.AddRecord("players", roster.Players(), notHashed);
    }

    /// Most frames spawn and destroy nothing, and then the list of objects is neither written nor loaded again.
    std::string_view WrittenObjects() {
        if (writtenVersion != simulation.objects.Version()) {
            writtenVersion.reset();
            simulation.objects.Save(objects);
            written.Clear();
            Write(written, objects);
            writtenVersion = simulation.objects.Version();
        }
        return written.Bytes();
    }

    /// Gives an empty container for a record that the image does not have.
    template <class Record>
    void ReadIfThere(const char* role, Record& record) {
        reader.HasRecord(role) ? reader.ReadRecord(role, record) : record.clear();
    }

    /// True if the list of objects was made anew.
    bool LoadNodes(bool reuse, bool isSettled) {
        simulation.scenes.CancelTasks();
        reader.ReadRecord("stack", stack);
        simulation.scenes.Load(stack, reuse);
        const bool isSameList = reuse && isSettled && !simulation.scenes.HasQuit() &&
                                reader.FindRecord("objects").bytes == WrittenObjects() &&
                                simulation.watch.Blocker().empty();
        if (!isSameList) {
            reader.ReadRecord("objects", objects);
            simulation.objects.Load(objects, reader.KeysOf("object"), reuse,
                                    [&](NodeId id) { return simulation.scenes.Find(id); });
        }
        reader.ReadRecord("services", serviceKeys);
        simulation.services.Load(serviceKeys, reuse);
        return !isSameList;
    }

    /// The timeline, and the input reader and the random stream of each clock.
    void LoadClocks() {
        reader.ReadRecord("time", time);
        reader.ReadRecord("last frame", lastFrame);
        ReadIfThere("clock timing", timings);
        const std::size_t slots = input.readers.size();
        timeline.Load(time, lastFrame, timings, slots);

        timeline.ForEachClock([&](const ClockRecord& clock) {
            const ReaderState& own = input.readers[Timeline::SlotOf(clock.handle)];
            if (!own.exists || own.motion != clock.GetMotion()) throw FormatError("its clocks do not fit its input");
        });
        simulation.input.Load(input, unread);
        for (const auto& stacked : simulation.scenes.Scenes()) {
            if (stacked->covered) simulation.input.SetCovered(stacked->id, true);
        }
        simulation.random.Load([&](StepStreams& ofSteps, UpdateStreams& ofUpdates) {
            reader.ReadRecord("random", ofSteps);
            reader.ReadRecord("update random", ofUpdates);
            if (ofSteps.clocks.size() != slots) throw FormatError("its clocks do not fit its random streams");
        });
    }

    void LoadRest() {
        // Whether the time service is a NullTimeService is stored with the timeline.
        if (const bool isNull = simulation.clocks.HasNullService(); timeline.IsPlain() != isNull)
            simulation.services.Install(
                AnyService::Of<ITimeService>(isNull ? nullptr : std::make_unique<NullTimeService>()));

        ReadIfThere("input places", places);
        ReadIfThere("update places", updatePlaces);
        places.insert(places.end(), updatePlaces.begin(), updatePlaces.end());
        simulation.nodeInput.Load(simulation.objects.FindTable(), places);

        simulation.input.GetControls().Load([&](std::vector<SetControl>& values) { ReadIfThere("controls", values); });
        Assets saves;
        ReadIfThere("saves", saves);
        simulation.settings.SetSaves(std::move(saves));
        simulation.input.GetRoster().Clear();
        if (std::vector<PlayerInfo> players; reader.HasRecord("players")) {
            reader.ReadRecord("players", players);
            simulation.input.GetRoster().Load(std::move(players));
        }
    }

    Simulation& simulation;
    Timeline& timeline;
    StatePacker packer;
    ImageReader reader;

    TimelineState time;
    LastFrameState lastFrame;
    std::vector<StoredTiming> timings;
    InputState input;
    UnreadState unread;
    StackState stack;
    ObjectsState objects;
    ByteWriter written;
    std::optional<std::uint64_t> writtenVersion;
    std::vector<std::string> serviceKeys;
    std::vector<StoredPlace> places, updatePlaces;
};

Snapshots::Snapshots(Simulation& simulation) : simulation(simulation) {}
Snapshots::~Snapshots() = default;

std::uint64_t Snapshots::Hash() { return Parts().Hash(); }
void Snapshots::Capture(StateImage& image) { Parts().Capture(image); }

StateParts& Snapshots::Parts() {
    simulation.calls.GetGate().ExpectThread();
    if (simulation.calls.IsInside()) throw Error("the state cannot be read from inside a callback");
    if (!parts) parts = std::make_unique<StateParts>(simulation);
    return *parts;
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
    StateParts& state = Parts();
    if (const std::string blocker = Blocker(); !blocker.empty())
        throw Error("the simulation cannot be saved: " + blocker);
    if (snapshot.contents.use_count() != 1) snapshot.contents = std::make_shared<SnapshotContents>();
    SnapshotContents& contents = *snapshot.contents;
    try {
        state.Capture(contents.image);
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
        StateParts& state = trial.snapshots.Parts();
        trial.calls.Enter(Activity::Change);
        state.Load(image, false, false, &notes.upgrades);
        state.Capture(checked);
    } catch (const std::exception& error) {
        throw InputError(fmt::format("this snapshot cannot be restored: {}", error.what()));
    }
    if (settings != nullptr) AdoptSettings(trial.settings.Shared(), trial.settings.Seed());
    notes.awakeChanges = Replace(checked, false);
    return notes;
}

std::vector<std::string> Snapshots::Replace(const StateImage& image, bool reuse) {
    Calls& calls = simulation.calls;
    StateParts& state = Parts();
    const bool isSettled = !calls.Failure() && !simulation.scenes.HasQuit();
    bool anyAwake = false;
    Overwrite(false, [&] {
        state.Load(image, reuse, isSettled, nullptr);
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
    Capture(parts->awoken);
    if (parts->awoken.bytes.Bytes() == restored.bytes.Bytes()) return {};
    std::vector<std::string> sentences;
    try {
        for (const FieldDifference& field : Compare(restored, parts->awoken)) {
            sentences.push_back(fmt::format("Awake changed {}{}{} from {} to {} after it was restored", field.owner,
                                            field.path.empty() ? "" : ": ", field.path, field.left, field.right));
        }
    } catch (const Error& error) {
        sentences.push_back(fmt::format("Awake changed the state after it was restored, and {}", error.what()));
    }
    return sentences;
}

}  // namespace tactus::detail
