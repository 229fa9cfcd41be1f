#pragma once

#include <functional>
#include <memory>

#include <tactus/engine/world.hpp>

namespace tactus::detail {

/// Decides when a change to the scenes or objects is made: once the running callback has ended, or at once if the host
/// asks between frames. So no node is ever destroyed under one of its own methods.
class Changer {
public:
    explicit Changer(World& world) : world(world) {}

    /// Takes the place of any scene change that is waiting, except a Quit.
    void Request(SceneChange change);
    /// Runs `work`, which may call nodes and leave work for ObjectStore::Commit. From the host, it counts as a
    /// callback.
    template <class Work>
    void ChangeNodes(Work work) {
        if (!world.calls.IsInside()) return ChangeNodesForHost(work);
        if (world.calls.GetGate().restoring) return;
        world.calls.SetDeferredWork(true);
        work();
    }
    /// Does what callbacks, observers and the output handler have deferred: the changes, and then the outputs.
    void Settle() {
        if (world.calls.HasDeferredWork()) [[unlikely]]
            SettleAll();
    }
    /// For a restore.
    void DropDeferredWork();

    /// Runs `work` as a call from the host, and then settles. An exception from it stops the simulation.
    template <class Work>
    void RunForHost(Work work) {
        world.calls.BeginHostCall();
        try {
            world.calls.Enter(Activity::Host);
            work();
            world.calls.Enter(Activity::Host);
            Settle();
        } catch (...) {
            Fail(nullptr);
        }
        world.calls.EndHostCall();
    }
    /// Stops the simulation with the exception that is being handled, ends the host's call, and throws. Observers are
    /// told if it happened in a frame.
    [[noreturn]] void Fail(const FrameResult* frame);

    /// The first scene that the host loaded; null before it has.
    [[nodiscard]] const SceneType* OpeningScene() const { return openingScene; }
    [[nodiscard]] Params OpeningParams() const { return openingParams ? *openingParams : Params{}; }
    /// Loads that scene again, as the host would, in a simulation that has none.
    void Reopen();

private:
    void ChangeNodesForHost(const std::function<void()>& work);
    void SettleAll();
    void ApplyChanges();

    World& world;
    std::unique_ptr<SceneChange> waiting;
    const SceneType* openingScene = nullptr;
    /// Null if there were none.
    std::unique_ptr<Params> openingParams;
};

}  // namespace tactus::detail
