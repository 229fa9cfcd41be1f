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
    InputReader Input(const GameNode& node, int player) override { return Checked().nodeInput.ReaderFor(node, player); }
    InputReader InputPastBlocks(NodeId scene, int player) override { return world.input.ReaderFor(player, {scene}); }
    std::shared_ptr<const NodeId> BlockInput(NodeId scene) override;
    ServiceRegistry& Services() override { return Checked().services; }
    Rng& Random(std::optional<std::string_view> name) override;
    const std::string* FindParam(std::string_view key, const Params& own) override {
        return Checked().supplies.FindParam(key, own);
    }
    const AssetFile& Asset(std::string_view name) override { return Checked().supplies.GetAsset(name); }
    const Game& GetGame() override { return world.game; }
    const std::shared_ptr<ObjectTable>& Objects() override { return Checked().objects.Table(); }
    bool HasEnded(const GameNode& node) override;

    bool IsRestoring() override { return Checked().calls.GetGate().restoring || world.calls.GetGate().waking; }
    Scheduler& SchedulerOf(const NodeRecord& node) override { return HomeOf(node).Members(world.clocks).scheduler; }

    void AdmitChange(bool callsNodes) override;
    void Emit(std::string name, std::string value) override {
        Checked().watchers.Emit(std::move(name), std::move(value));
    }
    void SetClock(GameNode& node, Clock clock) override;
    std::uint64_t Spawn(const NodeRecord& parent, std::unique_ptr<GameObject> object) override;
    void Relist(GameObject& object, bool wasActive) override;
    void Destroy(GameObject& object) override;
    void Schedule(NodeRecord& owner, Job& job, std::chrono::nanoseconds period, std::uint64_t firings) override;
    void StartCoroutine(NodeRecord& owner, Job& job) override;
    void ChangeScene(SceneChange change) override { changer.Request(std::move(change)); }

    /// Throws if the simulation is running on another thread.
    World& Checked() {
        world.calls.GetGate().ExpectThread();
        return world;
    }
    Scheduler& Adopt(NodeRecord& owner, Job& job);

    World& world;
    Changer& changer;
};

}  // namespace tactus::detail
