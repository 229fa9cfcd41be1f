#include <fmt/core.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/game_object.hpp>
#include <tactus/scene/simulation_scratch.hpp>
#include <tactus/scene/snapshot_contents.hpp>

// The part of Simulation that hashes and saves.
namespace tactus::detail {
namespace {

std::string DescribeLiveTask(const Job& job, const std::string& owner) {
    const std::string_view path = job.origin.file_name();
    return fmt::format("{} has a live {}, started at {}:{}", owner, job.firings == 0 ? "coroutine" : "callback",
                       path.substr(path.find_last_of("/\\") + 1), job.origin.line());
}

}  // namespace

Simulation::PackingScratch& Simulation::Scratch() {
    gate.ExpectThread();
    if (gate.inside) throw Error("the state cannot be read from inside a callback");
    if (!scratch) scratch = std::make_shared<PackingScratch>();
    return *scratch;
}

void Simulation::Pack(StatePacker& packer) {
    timeline.Save(scratch->timeline);
    stack.Save(scratch->stack);
    services.Save(scratch->services);
    if (std::exchange(scratch->objectsVersion, objects.Version()) != objects.Version()) objects.Save(scratch->objects);
    packer.AddRecord("time", scratch->timeline);
    packer.AddRecord("input", input.State());
    packer.AddRecord("random", random.inSteps);
    packer.AddRecord("stack", scratch->stack);
    packer.AddRecord("objects", scratch->objects);
    packer.AddRecord("services", scratch->services);
    const auto addPlaces = [&](const char* role, bool ofUpdate) {
        scratch->places.clear();
        input.Save(scratch->places, ofUpdate);
        objects.SavePlaces(scratch->places, ofUpdate);
        if (!scratch->places.empty()) packer.AddRecord(role, scratch->places, !ofUpdate);
    };
    addPlaces("input places", false);
    stack.PackScenes(packer);
    objects.Pack(packer);
    for (const auto* entry : services.Stateful()) packer.AddFields("service", entry->key, 0, *entry->service.stateful);
    if (!packer.WantsEverything()) return;

    constexpr bool hashed = false;
    timeline.Save(scratch->lastFrame);
    packer.AddRecord("last frame", scratch->lastFrame, hashed);
    input.Save(scratch->unread);
    packer.AddRecord("unread input", scratch->unread, hashed);
    addPlaces("update places", true);
    packer.AddRecord("update random", random.inUpdate, hashed);
}

std::uint64_t Simulation::Hash() {
    StatePacker& packer = Scratch().packer;
    packer.BeginHash();
    Pack(packer);
    return packer.EndHash();
}

void Simulation::Capture(StateImage& image) {
    StatePacker& packer = Scratch().packer;
    packer.BeginImage(image);
    Pack(packer);
    packer.EndImage();
}

void Simulation::Save(Snapshot& snapshot) {
    Scratch();
    if (const std::string blocker = Blocker(); !blocker.empty())
        throw Error("the simulation cannot be saved: " + blocker);
    if (snapshot.contents.use_count() != 1) snapshot.contents = std::make_shared<SnapshotContents>();
    SnapshotContents& contents = *snapshot.contents;
    try {
        Capture(contents.image);
    } catch (...) {
        snapshot = {};
        throw;
    }
    contents.game = game.Name();
    contents.now = std::chrono::nanoseconds{timeline.Now()};
    contents.seed = supplies.Seed();
    contents.settings = supplies.Shared();
    pending.Save(contents.pending);
    if (arriving != nullptr) contents.pending.insert(contents.pending.begin(), *arriving);
    contents.origin = scratch;
    contents.objectsVersion = objects.Version();
}

std::string Simulation::LiveTask() const {
    for (const auto& stacked : stack.Scenes()) {
        if (!stacked->members || stacked->members->scheduler.IsIdle()) continue;
        if (const Job* job = stacked->scene->jobs.Newest())
            return DescribeLiveTask(*job, "scene " + Quote(stacked->type->key));
        for (const auto& [id, object] : objects.Entries()) {
            const Job* const job = object != nullptr ? object->jobs.Newest() : nullptr;
            if (job != nullptr) return DescribeLiveTask(*job, objects.NameOf(*object));
        }
    }
    return {};
}

std::string Simulation::Blocker() const {
    if (failure) return "it has failed";
    if (unsettled) return "a change to its scenes or objects is waiting";
    std::string blocker = objects.Blocker();
    if (blocker.empty()) blocker = services.Blocker();
    return blocker.empty() ? LiveTask() : blocker;
}

std::vector<std::string> Simulation::Undeclared() const {
    std::vector<std::string> sentences = stack.Undeclared();
    for (std::string& sentence : objects.Undeclared()) sentences.push_back(std::move(sentence));
    for (const auto* entry : services.Stateful()) {
        if (!entry->omission.empty())
            sentences.push_back("a service: " + entry->omission + ", so nothing of that class was checked");
    }
    return sentences;
}

}  // namespace tactus::detail
