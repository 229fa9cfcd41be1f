#include <algorithm>
#include <tuple>

#include <tactus/engine/simulation.hpp>
#include <tactus/engine/state_parts.hpp>
#include <tactus/time/time_service.hpp>

namespace tactus::detail {
namespace {

constexpr bool notHashed = false;

/// What the parts share while they load one image.
struct PartLoading : Loading {
    Simulation& simulation;
    ImageReader& reader;
    /// How many slots for clocks the image has.
    std::size_t clockSlots = 0;
};

/// A part of the state hides those of these stages that it needs. Each stage runs for every part before the next
/// begins.
struct StatePart {
    /// The engine's own records, which are hashed. A new part adds none until a scene uses it, so that old hashes stay.
    static void PackRecords(Simulation& /*simulation*/, StatePacker& /*packer*/) {}
    /// The fields that the game has declared.
    static void PackFields(Simulation& /*simulation*/, StatePacker& /*packer*/) {}
    /// Records that depend on the frame rate, which an image has and the hash has not.
    static void PackUnhashed(Simulation& /*simulation*/, StatePacker& /*packer*/) {}

    /// Nodes come and go first, so that whatever their destructors do is then overwritten.
    static void Prepare(PartLoading& /*load*/) {}
    static void LoadRecords(PartLoading& /*load*/) {}
    /// Last, because a field may refer to a hold, a scene or an object.
    static void LoadFields(PartLoading& /*load*/) {}
};

class TimePart : public StatePart {
public:
    void PackRecords(Simulation& simulation, StatePacker& packer) {
        simulation.clocks.GetTimeline().Save(state);
        packer.AddRecord("time", state);
        simulation.clocks.GetTimeline().Save(timings);
        if (!timings.empty()) packer.AddRecord("clock timing", timings);
    }
    void PackUnhashed(Simulation& simulation, StatePacker& packer) {
        simulation.clocks.GetTimeline().Save(lastFrame);
        packer.AddRecord("last frame", lastFrame, notHashed);
    }
    void LoadRecords(PartLoading& load) {
        load.reader.ReadRecord("time", state);
        load.reader.ReadRecord("last frame", lastFrame);
        timings.clear();
        if (load.reader.HasRecord("clock timing")) load.reader.ReadRecord("clock timing", timings);
        load.simulation.clocks.GetTimeline().Load(state, lastFrame, timings, load.clockSlots);
    }

private:
    TimelineState state;
    LastFrameState lastFrame;
    std::vector<StoredTiming> timings;
};

class InputPart : public StatePart {
public:
    static void PackRecords(Simulation& simulation, StatePacker& packer) {
        packer.AddRecord("input", simulation.input.State());
    }
    void PackUnhashed(Simulation& simulation, StatePacker& packer) {
        simulation.input.Save(unread);
        packer.AddRecord("unread input", unread, notHashed);
    }
    void Prepare(PartLoading& load) {
        load.reader.ReadRecord("input", state);
        load.reader.ReadRecord("unread input", unread);
        load.clockSlots = state.readers.size();
    }
    void LoadRecords(PartLoading& load) {
        load.simulation.clocks.GetTimeline().ForEachClock([&](const ClockRecord& clock) {
            const ReaderState& reader = state.readers[Timeline::SlotOf(clock.handle)];
            if (!reader.exists || reader.motion != clock.GetMotion())
                throw FormatError("its clocks do not fit its input");
        });
        load.simulation.input.Load(state, unread);
        for (const auto& stacked : load.simulation.scenes.Scenes()) {
            if (stacked->covered) load.simulation.input.SetCovered(stacked->id, true);
        }
    }

private:
    InputState state;
    UnreadState unread;
};

struct RandomPart : StatePart {
    static void PackRecords(Simulation& simulation, StatePacker& packer) {
        packer.AddRecord("random", simulation.random.OfSteps());
    }
    static void PackUnhashed(Simulation& simulation, StatePacker& packer) {
        packer.AddRecord("update random", simulation.random.OfUpdates(), notHashed);
    }
    static void LoadRecords(PartLoading& load) {
        load.simulation.random.Load([&](StepStreams& ofSteps, UpdateStreams& ofUpdates) {
            load.reader.ReadRecord("random", ofSteps);
            load.reader.ReadRecord("update random", ofUpdates);
            if (ofSteps.clocks.size() != load.clockSlots) throw FormatError("its clocks do not fit its random streams");
        });
    }
};

class ScenesPart : public StatePart {
public:
    void PackRecords(Simulation& simulation, StatePacker& packer) {
        simulation.scenes.Save(state);
        packer.AddRecord("stack", state);
    }
    static void PackFields(Simulation& simulation, StatePacker& packer) { simulation.scenes.PackFields(packer); }
    void Prepare(PartLoading& load) {
        load.simulation.scenes.CancelTasks();

        load.reader.ReadRecord("stack", state);
        load.simulation.scenes.Load(state, load.reuse);
    }
    static void LoadFields(PartLoading& load) {
        for (const auto& stacked : load.simulation.scenes.Scenes())
            load.reader.ReadFields("scene", stacked->id, *stacked->scene);
    }

private:
    StackState state;
};

/// Most frames spawn and destroy nothing, and then the list of objects is neither saved nor loaded again.
class ObjectsPart : public StatePart {
public:
    void PackRecords(Simulation& simulation, StatePacker& packer) {
        packer.AddWritten<ObjectsState>("objects", Written(simulation));
    }
    static void PackFields(Simulation& simulation, StatePacker& packer) { simulation.objects.PackFields(packer); }
    void Prepare(PartLoading& load) {
        isSameList = load.reuse && load.isSettled && !load.simulation.scenes.HasQuit() &&
                     load.reader.FindRecord("objects").bytes == Written(load.simulation) &&
                     load.simulation.watch.Blocker().empty();
        if (isSameList) return;
        load.reader.ReadRecord("objects", state);
        load.simulation.objects.Load(state, load.reader.KeysOf("object"), load.reuse,
                                     [&](NodeId id) { return load.simulation.scenes.Find(id); });
    }
    void LoadRecords(PartLoading& load) const {
        if (!isSameList) load.simulation.objects.ListAll();
    }
    static void LoadFields(PartLoading& load) {
        for (const auto& [id, object] : load.simulation.objects.Entries()) {
            if (object != nullptr) load.reader.ReadFields("object", id, *object);
        }
    }

private:
    std::string_view Written(const Simulation& simulation) {
        if (writtenVersion != simulation.objects.Version()) {
            writtenVersion.reset();
            simulation.objects.Save(state);
            written.Clear();
            Write(written, state);
            writtenVersion = simulation.objects.Version();
        }
        return written.Bytes();
    }

    ObjectsState state;
    ByteWriter written;
    std::optional<std::uint64_t> writtenVersion;
    bool isSameList = false;
};

class ServicesPart : public StatePart {
public:
    void PackRecords(Simulation& simulation, StatePacker& packer) {
        simulation.services.Save(keys);
        packer.AddRecord("services", keys);
    }
    static void PackFields(Simulation& simulation, StatePacker& packer) { simulation.services.PackFields(packer); }
    void Prepare(PartLoading& load) {
        load.reader.ReadRecord("services", keys);
        load.simulation.services.Load(keys, load.reuse);
    }
    /// Whether the time service is a NullTimeService is stored with the timeline.
    static void LoadRecords(PartLoading& load) {
        Clocks& clocks = load.simulation.clocks;

        if (clocks.GetTimeline().IsPlain() == clocks.HasNullService()) return;
        load.simulation.services.Install(
            AnyService::Of<ITimeService>(clocks.HasNullService() ? nullptr : std::make_unique<NullTimeService>()));
    }
    static void LoadFields(PartLoading& load) { load.simulation.services.LoadFields(load.reader); }

private:
    std::vector<std::string> keys;
};

/// The places in the input of nodes that are out of step with their clock, or with Update.
class PlacesPart : public StatePart {
public:
    void PackRecords(Simulation& simulation, StatePacker& packer) { Pack(simulation, packer, "input places", false); }
    void PackUnhashed(Simulation& simulation, StatePacker& packer) { Pack(simulation, packer, "update places", true); }
    void LoadRecords(PartLoading& load) {
        all.clear();
        for (const char* role : {"input places", "update places"}) {
            if (!load.reader.HasRecord(role)) continue;
            load.reader.ReadRecord(role, places);
            all.insert(all.end(), places.begin(), places.end());
        }
        load.simulation.nodeInput.Load(load.simulation.objects.FindTable(), all);
    }

private:
    void Pack(Simulation& simulation, StatePacker& packer, const char* role, bool ofUpdate) {
        simulation.nodeInput.Save(simulation.objects.FindTable(), ofUpdate, places);
        if (!places.empty()) packer.AddRecord(role, places, !ofUpdate);
    }

    std::vector<StoredPlace> places, all;
};

struct ControlsPart : StatePart {
    static void PackRecords(Simulation& simulation, StatePacker& packer) {
        const std::vector<SetControl>& values = simulation.input.GetControls().State();
        if (!values.empty()) packer.AddRecord("controls", values);
    }
    static void LoadRecords(PartLoading& load) {
        load.simulation.input.GetControls().Load([&](std::vector<SetControl>& values) {
            load.reader.HasRecord("controls") ? load.reader.ReadRecord("controls", values) : values.clear();
        });
    }
};

}  // namespace

/// The saves that the game has emitted. They are not hashed, so that a game's hashes are those of earlier editions.
struct SavesPart : StatePart {
    static void PackUnhashed(Simulation& simulation, StatePacker& packer) {
        if (!simulation.settings.Saves().empty()) packer.AddRecord("saves", simulation.settings.Saves(), notHashed);
    }
    static void LoadRecords(PartLoading& load) {
        Assets saves;
        if (load.reader.HasRecord("saves")) load.reader.ReadRecord("saves", saves);
        load.simulation.settings.SetSaves(std::move(saves));
    }
};

/// Every part of the state. Their order is part of the hash, so a new one goes at the end.
struct StateParts::Parts {
    template <class Visit>
    void ForEach(Visit visit) {
        std::apply([&](auto&... part) { (visit(part), ...); }, all);
    }

    std::tuple<TimePart, InputPart, RandomPart, ScenesPart, ObjectsPart, ServicesPart, PlacesPart, ControlsPart,
               SavesPart>
        all;
};

StateParts::StateParts(Simulation& simulation) : simulation(simulation), parts(std::make_unique<Parts>()) {}

StateParts::~StateParts() = default;

void StateParts::Pack() {
    parts->ForEach([&](auto& part) { part.PackRecords(simulation, packer); });
    parts->ForEach([&](auto& part) { part.PackFields(simulation, packer); });
    if (packer.WantsEverything()) parts->ForEach([&](auto& part) { part.PackUnhashed(simulation, packer); });
}

std::uint64_t StateParts::Hash() {
    packer.BeginHash();
    Pack();
    return packer.EndHash();
}

void StateParts::Capture(StateImage& image) {
    packer.BeginImage(image);
    Pack();
    packer.EndImage();
}

void StateParts::Load(const StateImage& image, const Loading& loading) {
    reader.Open(image, {&simulation.clocks.GetTimeline(), &simulation}, loading.notes);
    PartLoading load{loading, simulation, reader};
    simulation.calls.GetGate().phase = Gate::Phase::Loading;
    parts->ForEach([&](auto& part) { part.Prepare(load); });
    parts->ForEach([&](auto& part) { part.LoadRecords(load); });
    parts->ForEach([&](auto& part) { part.LoadFields(load); });
    reader.ExpectEnd();
    simulation.calls.GetGate().phase = Gate::Phase::Running;
}

}  // namespace tactus::detail
