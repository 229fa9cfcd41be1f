#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/scene/game.hpp>

namespace tactus::detail {

/// What the nodes of a loaded scene may know of it.
struct SceneRecord : NodeHome {
    const SceneType* type = nullptr;
    Params params{};
    std::unique_ptr<Scene> scene{};
};

struct SceneChange {
    enum class Kind : std::uint8_t { Load, Push, Pop, Quit };

    Kind kind = Kind::Load;
    /// For Load and Push.
    std::string key{};
    Params params{};
};

/// All that a node can ask of the simulation around it. The engine implements it; GameNode documents each call.
class NodeHost {
public:
    virtual ~NodeHost() = default;

    /// Clocks and holds that are made through the result belong to `owner`, if one is given.
    [[nodiscard]] virtual ITimeService& Time(const NodeRecord* owner) = 0;
    [[nodiscard]] virtual std::chrono::nanoseconds StepLength() = 0;
    [[nodiscard]] virtual InputReader Input(const GameNode& node, int player) = 0;
    [[nodiscard]] virtual InputReader InputPastBlocks(std::uint64_t scene, int player) = 0;
    /// The scene's input is blocked while a copy of the result exists.
    [[nodiscard]] virtual std::shared_ptr<const std::uint64_t> BlockInput(std::uint64_t scene) = 0;
    [[nodiscard]] virtual ServiceRegistry& Services() = 0;
    [[nodiscard]] virtual Rng& Random(std::optional<std::string_view> name) = 0;
    /// Among the scene's own, and then the host's; null if there is none.
    [[nodiscard]] virtual const std::string* FindParam(std::string_view key, const Params& own) = 0;
    [[nodiscard]] virtual const AssetFile& Asset(std::string_view name) = 0;
    [[nodiscard]] virtual const Game& GetGame() = 0;

    [[nodiscard]] virtual const std::shared_ptr<ObjectTable>& Objects() = 0;
    /// True if the node's state machines are to get no more calls.
    [[nodiscard]] virtual bool HasEnded(const GameNode& node) = 0;

    /// True from when a restore begins until it has called every Awake.
    [[nodiscard]] virtual bool IsRestoring() = 0;
    [[nodiscard]] virtual MemoryWatch& Watch() = 0;
    /// Names the node, and the callback of one of its states, from which the exception that is being handled came.
    virtual void BlameState(const NodeRecord& owner, std::string state) = 0;
    /// For putting a saved task back.
    [[nodiscard]] virtual Scheduler& SchedulerOf(const NodeRecord& node) = 0;

    /// Throws unless the caller may change the state; with `callsNodes`, in a way that leads to callbacks. The calls
    /// below check that themselves.
    virtual void AdmitChange(bool callsNodes) = 0;
    virtual void Emit(std::string name, std::string value) = 0;
    virtual void SetClock(GameNode& node, Clock clock) = 0;
    virtual void RunLoop(const Loop& loop) = 0;
    [[nodiscard]] virtual ObjectPools& Pools() = 0;
    /// Returns the new object's id.
    virtual std::uint64_t Spawn(const NodeRecord& parent, OwnedObject object) = 0;
    /// After AdmitChange, and a change to the object's activity or orders.
    virtual void Relist(GameObject& object, bool wasActive) = 0;
    virtual void Destroy(GameObject& object) = 0;
    /// Both take a job whose clock, group and origin are set.
    virtual void Schedule(NodeRecord& owner, Job& job, std::chrono::nanoseconds period, std::uint64_t firings) = 0;
    virtual void StartCoroutine(NodeRecord& owner, Job& job) = 0;
    virtual void ChangeScene(SceneChange change) = 0;
};

}  // namespace tactus::detail
