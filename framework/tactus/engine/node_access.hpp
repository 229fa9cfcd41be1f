#pragma once

#include <tactus/scene/game_object.hpp>
#include <tactus/scene/scene.hpp>

namespace tactus::detail {

/// The engine's way to the callbacks and records that a node hides from everyone else.
struct NodeAccess {
    static constexpr auto awake = &GameNode::Awake;
    static constexpr auto start = &GameNode::Start;
    static constexpr auto stop = &GameNode::Stop;

    static void FixedUpdate(GameNode& node) { node.FixedUpdate(); }
    static void Update(GameNode& node) { node.Update(); }
    static void Render(const GameNode& node, Canvas& canvas) { node.Render(canvas); }
    static void OnStep(Scene& scene, Clock clock) { scene.OnStep(clock); }
    static void Reset(Scene& scene) { scene.Reset(); }

    static NodeRecord& Node(const GameNode& node) { return const_cast<NodeRecord&>(node.tactusNode); }
    static ObjectRecord& Object(const GameObject& object) { return *object.tactusObject; }
};

/// The records are the engine's own, so it may change them through a const node.
inline NodeRecord& NodeOf(const GameNode& node) { return NodeAccess::Node(node); }
inline ObjectRecord& ObjectOf(const GameObject& object) { return NodeAccess::Object(object); }

}  // namespace tactus::detail
