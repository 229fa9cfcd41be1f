#pragma once

#include <tactus/engine/changer.hpp>
#include <tactus/engine/world.hpp>
#include <tactus/scene/node_host.hpp>

namespace tactus::detail {

/// Answers the calls of nodes: it checks that each is allowed, and passes it to the part whose business it is.
class NodeGateway final : public NodeHost {
public:
    NodeGateway(World& world, Changer& changer) : world(world), changer(changer) {}

private:
    ITimeService& Time(const NodeRecord* owner) override;
    std::chrono::nanoseconds StepLength() override { return world.clocks.GetTimeline().StepLength(); }
    InputReader Input(const GameNode& node, int player) override {
        return Readable().nodeInput.ReaderFor(node, player, !world.calls.GetGate().IsInLoop());
    }
    InputReader InputPastBlocks(NodeId scene, int player) override { return world.input.ReaderFor(player, {scene}); }
    std::shared_ptr<const NodeId> BlockInput(NodeId scene) override;
    ServiceRegistry& Services() override { return Readable().services; }
    Rng& Random(std::optional<std::string_view> name) override;
    const std::string* FindParam(std::string_view key, const Params& own) override {
        return Readable().supplies.FindParam(key, own);
    }
    const AssetFile& Asset(std::string_view name) override { return Readable().supplies.GetAsset(name); }
    const Game& GetGame() override { return world.game; }
    const std::shared_ptr<ObjectTable>& Objects() override { return Readable().objects.Table(); }
    bool HasEnded(const GameNode& node) override;

    bool IsRestoring() override { return Checked().calls.GetGate().restoring || world.calls.GetGate().waking; }
    Scheduler& SchedulerOf(const NodeRecord& node) override { return HomeOf(node).Members(world.clocks).scheduler; }

    void AdmitChange(bool callsNodes) override;
    MemoryWatch& Watch() override { return world.watch; }
    void BlameState(const NodeRecord& owner, std::string state) override {
        if (rules::FailuresNameTheState(world.calls.GetEdition()))
            world.calls.Blame(world.objects.NameOf(owner.id), std::move(state));
    }
    void Emit(std::string name, std::string value) override;
    void SetClock(GameNode& node, Clock clock) override;
    void RunLoop(const Loop& loop) override;
    ObjectPools& Pools() override { return Checked().objects.Table()->pools; }
    std::uint64_t Spawn(const NodeRecord& parent, OwnedObject object) override;
    void Relist(GameObject& object, bool wasActive) override;
    void Destroy(GameObject& object) override;
    void Schedule(NodeRecord& owner, Job& job, std::chrono::nanoseconds period, std::uint64_t firings) override;
    void StartCoroutine(NodeRecord& owner, Job& job) override;
    void ChangeScene(SceneChange change) override { changer.Request(std::move(change)); }

    /// For what a parallel loop may call.
    World& Readable() {
        world.calls.GetGate().ExpectReader();
        return world;
    }
    /// Throws if the simulation is running on another thread, or in a parallel loop.
    World& Checked() {
        world.calls.GetGate().ExpectThread();
        return world;
    }
    Scheduler& Adopt(NodeRecord& owner, Job& job);

    World& world;
    Changer& changer;
};

}  // namespace tactus::detail
