#include <algorithm>

#include <fmt/core.h>

#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/scene/simulation.hpp>

namespace tactus::detail {

void SceneStack::DestroyScenes() {
    while (!scenes.empty()) RemoveTop();
    known.clear();
}

StackedScene* SceneStack::Find(NodeId id) const {
    const auto found = std::ranges::find(scenes, id, [](const auto& stacked) { return stacked->id; });
    return found == scenes.end() ? nullptr : found->get();
}

void SceneStack::Check(const SceneChange& change) const {
    if (change.kind == SceneChange::Kind::Pop && scenes.size() < 2) {
        throw Error("PopScene needs a scene beneath this one; use LoadScene or Quit");
    }
    if (change.kind == SceneChange::Kind::Push && scenes.size() >= limits::sceneDepth) {
        throw Error(fmt::format("at most {} scenes can be on the stack", limits::sceneDepth));
    }
}

void SceneStack::Request(SceneChange change) {
    if (!waiting || waiting->kind != SceneChange::Kind::Quit) waiting = std::move(change);
}

void SceneStack::Commit() {
    simulation.objects.Commit();
    for (std::size_t changes = 0; waiting && !quit; ++changes) {
        if (changes == limits::sceneChain) {
            throw Error(
                fmt::format("{} scene changes followed one another with no step between; do scenes load each "
                            "other in Start?",
                            limits::sceneChain));
        }
        Apply(*std::exchange(waiting, std::nullopt));
        simulation.objects.Commit();
    }
}

void SceneStack::Apply(SceneChange change) {
    Check(change);
    switch (change.kind) {
        case SceneChange::Kind::Load:
            while (!scenes.empty()) EndTop();
            Begin(*change.type, std::move(change.params));
            break;
        case SceneChange::Kind::Push:
            if (!scenes.empty()) SetCovered(*scenes.back(), true);
            Begin(*change.type, std::move(change.params));
            break;
        case SceneChange::Kind::Pop:
            EndTop();
            SetCovered(*scenes.back(), false);
            top->inputHorizon = simulation.input.Horizon();
            break;
        case SceneChange::Kind::Quit:
            quit = true;
            for (std::size_t index = scenes.size(); index > 0; --index) StopScene(*scenes[index - 1]);
            break;
    }
    if (!scenes.empty()) simulation.NoteCaller(*scenes.back());
}

SceneStack::KnownType* SceneStack::FindKnown(const SceneType& type) {
    const auto found = std::ranges::find(known, &type, &KnownType::type);
    return found == known.end() ? nullptr : &*found;
}

std::unique_ptr<Scene> SceneStack::Make(const SceneType& type) {
    KnownType* const same = FindKnown(type);
    if (same != nullptr && same->spare) {
        std::unique_ptr<Scene> scene = std::move(same->spare);
        simulation.callback = "Reset";
        scene->Reset();
        return scene;
    }
    simulation.callback = "its constructor";
    std::unique_ptr<Scene> scene = type.make();
    if (same != nullptr) return scene;
    SchemaBuilder unused;
    ByteWriter fields;
    if (type.kept) FieldVisitor::WriteFields(fields, *scene);
    known.push_back(
        {&type, FieldVisitor::DescribeFields(unused, *scene).omission, std::string{fields.Bytes()}, scene->ownClock});
    return scene;
}

void SceneStack::Add(const SceneType& type, NodeId id, Params params) {
    auto stacked = std::make_unique<StackedScene>(StackedScene{&type, id, std::move(params)});
    simulation.NoteCaller(*stacked);
    stacked->scene = Make(type);
    top = stacked->scene.get();
    top->Join(simulation, *scenes.emplace_back(std::move(stacked)), id);
}

void SceneStack::Begin(const SceneType& type, Params params) {
    Add(type, ++nodesMade, std::move(params));
    if (simulation.onSceneEdge) simulation.onSceneEdge(type, true);
    top->inputHorizon = simulation.input.Horizon();
    starting = top;
    simulation.callback = "Awake";
    top->Awake();
    simulation.callback = "Start";
    top->Start();
    starting = nullptr;
}

void SceneStack::SetCovered(StackedScene& stacked, bool covered) {
    simulation.timeline.SetCovered(stacked.id, covered);
    simulation.input.SetCovered(stacked.id, covered);
    if (!stacked.members) return;
    simulation.objects.SetCovered(stacked, covered);
    stacked.members->scheduler.SetCovered(covered);
}

void SceneStack::StopScene(StackedScene& stacked) {
    simulation.NoteCaller(stacked);
    simulation.callback = "Stop";
    stacked.scene->Stop();
    stacked.scene->jobs.CancelAll();
    if (stacked.members) simulation.objects.StopAll(stacked);
}

void SceneStack::EndTop() {
    const SceneType& type = *scenes.back()->type;
    StopScene(*scenes.back());
    RemoveTop();
    if (simulation.onSceneEdge) simulation.onSceneEdge(type, false);
}

void SceneStack::RemoveTop() {
    StackedScene& stacked = *scenes.back();
    const NodeId id = stacked.id;
    top->jobs.CancelAll();
    if (stacked.members) simulation.objects.DeleteAll(stacked);
    if (stacked.type->kept) {
        KnownType& same = *FindKnown(*stacked.type);
        ByteReader constructed{same.constructedFields};
        FieldVisitor::ReadFields(constructed, *top);
        top->jobs.CancelAll();
        top->ownClock = same.constructedClock;
        top->Leave();
        same.spare = std::move(stacked.scene);
    }
    stacked.scene.reset();
    // Its destructor may have spawned.
    if (stacked.members) simulation.objects.DeleteAll(stacked);
    simulation.input.ForgetScene(id);
    scenes.pop_back();
    top = scenes.empty() ? nullptr : scenes.back()->scene.get();
    simulation.EndOwner(id);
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
        stored->clock = stacked->scene->ownClock;
        stored->inputHorizon = stacked->scene->inputHorizon;
        ++stored;
    }
}

void SceneStack::Load(const StackState& state, bool reuse) {
    if (state.scenes.size() > limits::sceneDepth || state.nodesMade >= objectBit / 2)
        throw FormatError("it has too many scenes");
    const auto isSame = [&](const auto& stacked, const StoredScene& stored) {
        return reuse && stacked->id == stored.id && stacked->type->key == stored.key;
    };
    const auto kept =
        static_cast<std::size_t>(std::ranges::mismatch(scenes, state.scenes, isSame).in1 - scenes.begin());
    while (scenes.size() > kept) RemoveTop();

    for (std::size_t index = 0; index < state.scenes.size(); ++index) {
        const StoredScene& stored = state.scenes[index];
        if (stored.id <= (index == 0 ? 0 : scenes[index - 1]->id) || stored.id > state.nodesMade ||
            stored.clock == Clock{}) {
            throw FormatError("its scenes do not fit together");
        }
        if (index >= kept) Add(simulation.game.FindScene(stored.key), stored.id, {});
        StackedScene& stacked = *scenes[index];
        stacked.params = stored.params;
        stacked.scene->ownClock = stored.clock;
        stacked.scene->inputHorizon = stored.inputHorizon;
        if (stacked.members) stacked.members->scheduler.SetCovered(index + 1 < state.scenes.size());
    }
    nodesMade = state.nodesMade;
    quit = state.quit;
    waiting.reset();
    starting = nullptr;
}

void SceneStack::CancelTasks() {
    const auto isBusy = [](const auto& stacked) { return stacked->members && !stacked->members->scheduler.IsIdle(); };
    // Until none is left, because the destructors of a task's locals may start others.
    while (std::ranges::any_of(scenes, isBusy)) {
        for (const auto& stacked : scenes) stacked->scene->jobs.CancelAll();
        simulation.objects.CancelTasks();
    }
    for (const auto& stacked : scenes) {
        if (stacked->members) stacked->members->scheduler.Clear();
    }
}

void SceneStack::DropSpares() {
    for (KnownType& type : known) type.spare.reset();
}

bool SceneStack::WakeAll() {
    for (const auto& stacked : scenes) {
        simulation.NoteCaller(*stacked);
        stacked->scene->Awake();
    }
    return std::ranges::any_of(scenes, [](const auto& stacked) { return stacked->type->hasAwake; });
}

void SceneStack::PackScenes(StatePacker& packer) const {
    for (const auto& stacked : scenes) packer.AddFields("scene", stacked->type->key, stacked->id, *stacked->scene);
}

std::vector<std::string> SceneStack::Undeclared() const {
    std::vector<std::string> sentences;
    for (const auto& one : known) {
        if (one.omission.empty()) continue;
        sentences.push_back(
            fmt::format("scene {}: {}, so nothing of that class was checked", Quote(one.type->key), one.omission));
    }
    return sentences;
}

}  // namespace tactus::detail
