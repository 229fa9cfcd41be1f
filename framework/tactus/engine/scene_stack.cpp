#include <algorithm>

#include <fmt/format.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/scene_stack.hpp>
#include <tactus/scene/alarm.hpp>

namespace tactus::detail {
namespace {

std::string OriginOf(const Job& job) { return "started at " + NameOf(job.origin); }

std::string DescribeLiveTask(const Job& job, const std::string& owner) {
    const bool isCoroutine = job.firings == 0;
    return fmt::format("{} has a live {}, {}; use {}, which can be saved", owner,
                       isCoroutine ? "coroutine" : "callback", OriginOf(job), isCoroutine ? "a Sequence" : "an Alarm");
}

}  // namespace

void SceneStack::DestroyScenes() {
    while (!scenes.empty()) RemoveTop();
    for (KnownType& type : known) type.spare.reset();
}

void SceneStack::Restart() {
    CancelTasks();
    DestroyScenes();
    // The first scene is about to be loaded again, and describing its fields would take longer than all the rest.
    if (known.size() > 1) known.resize(1);
    nodesMade = 0;
    SetQuit(false);
    topIsStarting = false;
}

StackedScene* SceneStack::Find(NodeId id) const {
    const auto found = std::ranges::find(scenes, id, [](const auto& stacked) { return stacked->id; });
    return found == scenes.end() ? nullptr : found->get();
}

std::shared_ptr<const NodeId> SceneStack::BlockInput(NodeId scene) {
    StackedScene* const stacked = Find(scene);
    // A service may keep a block after its scene has ended.
    if (stacked == nullptr) return std::make_shared<const NodeId>(scene);
    if (!stacked->blocks) stacked->blocks = std::make_shared<const NodeId>(scene);
    return stacked->blocks;
}

const SceneType* SceneStack::Check(const SceneChange& change) const {
    using enum SceneChange::Kind;
    const SceneType* const type = change.kind == Load || change.kind == Push ? &game.FindScene(change.key) : nullptr;
    if (change.kind == Pop && scenes.size() < 2)
        throw Error("PopScene needs a scene beneath this one; use LoadScene or Quit");
    if (change.kind == Push && scenes.size() >= limits::sceneDepth) {
        throw Error(fmt::format("at most {} scenes can be on the stack", limits::sceneDepth));
    }
    return type;
}

void SceneStack::Apply(SceneChange change) {
    const SceneType* const type = Check(change);
    if (onEdge && !scenes.empty()) onEdge(scenes.back()->type->key, Edge::WillChange);
    switch (change.kind) {
        case SceneChange::Kind::Load:
            while (!scenes.empty()) EndTop();
            Begin(*type, std::move(change.params));
            break;
        case SceneChange::Kind::Push:
            if (!scenes.empty()) SetCovered(*scenes.back(), true);
            Begin(*type, std::move(change.params));
            break;
        case SceneChange::Kind::Pop:
            EndTop();
            SetCovered(*scenes.back(), false);
            scenes.back()->inputHorizon = input.Horizon();
            break;
        case SceneChange::Kind::Quit:
            SetQuit(true);
            for (std::size_t index = scenes.size(); index > 0; --index) StopScene(*scenes[index - 1]);
            break;
    }
    if (!scenes.empty()) calls.NameScene(scenes.back()->id, *scenes.back()->type);
}

void SceneStack::SetQuit(bool hasQuit) {
    quit = hasQuit;
    objects.SetQuit(hasQuit);
}

SceneStack::KnownType* SceneStack::FindKnown(const SceneType& type) {
    const auto found = std::ranges::find(known, &type, &KnownType::type);
    return found == known.end() ? nullptr : &*found;
}

std::unique_ptr<Scene> SceneStack::Make(const SceneType& type) {
    KnownType* const same = FindKnown(type);
    if (same != nullptr && same->spare) {
        std::unique_ptr<Scene> scene = std::move(same->spare);
        calls.NameCallback("Reset");
        NodeAccess::Reset(*scene);
        return scene;
    }
    calls.NameCallback("its constructor");
    std::unique_ptr<Scene> scene = type.make();
    if (same != nullptr) return scene;
    SchemaBuilder unused;
    ByteWriter fields;
    if (type.kept) FieldVisitor::WriteFields(fields, *scene);
    known.push_back(
        {&type, FieldVisitor::DescribeFields(unused, *scene).omission, std::string{fields.Bytes()}, scene->GetClock()});
    return scene;
}

void SceneStack::NoteTop() {
    top = scenes.empty() ? nullptr : scenes.back()->scene.get();
    calls.SetTopScene(scenes.empty() ? 0 : scenes.back()->id);
}

void SceneStack::Add(const SceneType& type, NodeId id, Params params) {
    auto stacked = std::make_unique<StackedScene>();
    static_cast<NodeHome&>(*stacked) = {&calls.Caller(), &simulation, id};
    stacked->type = &type;
    stacked->params = std::move(params);
    calls.NameScene(id, type);
    stacked->scene = Make(type);
    NodeOf(*stacked->scene).home = stacked.get();
    NodeOf(*stacked->scene).id = id;
    const void* const whole = WholeOf(*stacked->scene);
    stacked->watch = watch.Watch(type.layoutOf(whole), whole);
    scenes.push_back(std::move(stacked));
    NoteTop();
}

void SceneStack::Begin(const SceneType& type, Params params) {
    Add(type, ++nodesMade, std::move(params));
    if (onEdge) onEdge(type.key, Edge::Begins);
    scenes.back()->inputHorizon = input.Horizon();
    topIsStarting = true;
    calls.NameCallback("Awake");
    (top->*NodeAccess::awake)();
    scenes.back()->watch.Renew();
    calls.NameCallback("Start");
    (top->*NodeAccess::start)();
    topIsStarting = false;
}

void SceneStack::SetCovered(StackedScene& stacked, bool covered) {
    stacked.covered = covered;
    clocks.GetTimeline().SetCovered(stacked.id, covered);
    input.SetCovered(stacked.id, covered);
    if (!stacked.members) return;
    objects.SetCovered(stacked, covered);
    stacked.members->scheduler.SetCovered(covered);
}

void SceneStack::StopScene(StackedScene& stacked) {
    calls.NameScene(stacked.id, *stacked.type);
    calls.NameCallback("Stop");
    (*stacked.scene.*NodeAccess::stop)();
    NodeOf(*stacked.scene).jobs.CancelAll();
    if (stacked.members) objects.StopAll(stacked);
}

void SceneStack::EndTop() {
    const SceneType& type = *scenes.back()->type;
    StopScene(*scenes.back());
    RemoveTop();
    if (onEdge) onEdge(type.key, Edge::HasEnded);
}

void SceneStack::RemoveTop() {
    StackedScene& stacked = *scenes.back();
    NodeRecord& node = NodeOf(*top);
    const NodeId id = stacked.id;
    node.jobs.CancelAll();
    if (stacked.members) objects.DeleteAll(stacked);
    if (stacked.type->kept) {
        KnownType& same = *FindKnown(*stacked.type);
        ByteReader constructed{same.constructedFields};
        FieldVisitor::ReadFields(constructed, *top);
        node.jobs.CancelAll();
        node.clock = same.constructedClock;
        node.home = nullptr;
        same.hasChanged = same.hasChanged || !stacked.watch.IsUnchanged();
        same.spare = std::move(stacked.scene);
    }
    stacked.watch = {};
    stacked.scene.reset();
    // The scene's destructor may have spawned.
    if (stacked.members) objects.DeleteAll(stacked);
    input.ForgetScene(id);
    clocks.EndScene(id);
    scenes.pop_back();
    NoteTop();
    clocks.EndOwner(id);
}

void SceneStack::Save(StackState& state) const {
    state.nodesMade = nodesMade;
    state.quit = quit;
    state.scenes.resize(scenes.size());
    auto stored = state.scenes.begin();
    for (const auto& stacked : scenes) {
        stored->key = stacked->type->key;
        stored->id = stacked->id;
        stored->params = stacked->params;
        stored->clock = stacked->scene->GetClock();
        stored->inputHorizon = stacked->inputHorizon;
        ++stored;
    }
}

void SceneStack::PackFields(StatePacker& packer) const {
    for (const auto& stacked : scenes) packer.AddFields("scene", stacked->type->key, stacked->id, *stacked->scene);
}

void SceneStack::Load(const StackState& state, bool reuse) {
    if (state.scenes.size() > limits::sceneDepth || state.nodesMade >= objectBit / 2)
        throw FormatError("it has too many scenes");
    const auto isSame = [&](const auto& stacked, const StoredScene& stored) {
        return reuse && stacked->id == stored.id && stacked->type->key == stored.key && stacked->watch.IsUnchanged();
    };
    const auto kept =
        static_cast<std::size_t>(std::ranges::mismatch(scenes, state.scenes, isSame).in1 - scenes.begin());
    while (scenes.size() > kept) RemoveTop();
    for (KnownType& type : known) {
        if (type.spare && std::exchange(type.hasChanged, false)) type.spare.reset();
    }
    for (std::size_t index = 0; index < state.scenes.size(); ++index) {
        const StoredScene& stored = state.scenes[index];
        if (stored.id <= (index == 0 ? 0 : scenes[index - 1]->id) || stored.id > state.nodesMade ||
            stored.clock == Clock{}) {
            throw FormatError("its scenes do not fit together");
        }
        if (index >= kept) Add(game.FindScene(stored.key), stored.id, {});
        StackedScene& stacked = *scenes[index];
        stacked.params = stored.params;
        stacked.covered = index + 1 < state.scenes.size();
        NodeOf(*stacked.scene).clock = stored.clock;
        stacked.inputHorizon = stored.inputHorizon;
        if (stacked.members) stacked.members->scheduler.SetCovered(stacked.covered);
    }
    nodesMade = state.nodesMade;
    SetQuit(state.quit);
    topIsStarting = false;
}

void SceneStack::CancelTasks() {
    const auto isBusy = [](const auto& stacked) { return stacked->members && !stacked->members->scheduler.IsIdle(); };
    // Until none is left, because the destructors of a task's locals may start others.
    while (std::ranges::any_of(scenes, isBusy)) {
        for (const auto& stacked : scenes) NodeOf(*stacked->scene).jobs.CancelAll();
        objects.CancelTasks();
    }
    for (const auto& stacked : scenes) {
        if (stacked->members) stacked->members->scheduler.Clear();
    }
}

bool SceneStack::WakeAll() {
    for (const auto& stacked : scenes) {
        calls.NameScene(stacked->id, *stacked->type);
        (*stacked->scene.*NodeAccess::awake)();
    }
    return std::ranges::any_of(scenes, [](const auto& stacked) { return stacked->type->hasAwake; });
}

std::string SceneStack::Blocker() const {
    for (const auto& stacked : scenes) {
        if (!stacked->members) continue;
        const Scheduler& scheduler = stacked->members->scheduler;
        const auto nameOf = [&](NodeId node) {
            return node == stacked->id ? "scene " + Quote(stacked->type->key) : objects.NameOf(node);
        };
        if (const SavedJob* job = scheduler.FindSaved([](const SavedJob& one) { return !one.task->IsDeclared(); })) {
            return fmt::format("{} has {}, {}, that is not in a TACTUS_STATE", nameOf(job->owner),
                               job->firings == 0 ? "a Sequence" : "an Alarm", OriginOf(*job));
        }
        if (!scheduler.HasUnsavedJobs()) continue;
        if (const Job* job = NodeOf(*stacked->scene).jobs.NewestUnsaved())
            return DescribeLiveTask(*job, nameOf(job->owner));
        for (const auto& [id, object] : objects.Entries()) {
            const Job* const job = object != nullptr ? NodeOf(*object).jobs.NewestUnsaved() : nullptr;
            if (job != nullptr) return DescribeLiveTask(*job, objects.NameOf(*object));
        }
    }
    return {};
}

std::vector<std::string> SceneStack::Undeclared() const {
    std::vector<std::string> sentences;
    for (const KnownType& one : known) {
        if (!one.omission.empty()) sentences.push_back(fmt::format("scene {}: {}", Quote(one.type->key), one.omission));
    }
    return sentences;
}

}  // namespace tactus::detail
