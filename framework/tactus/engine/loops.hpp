#pragma once

#include <functional>
#include <memory>

#include <tactus/engine/calls.hpp>
#include <tactus/engine/inspector.hpp>
#include <tactus/scene/game.hpp>

namespace tactus::detail {

/// Runs the parallel loops of one simulation.
class Loops {
public:
    using Chooser = std::function<Inspector::LoopWay(const CallSite& site)>;

    void SetChooser(Chooser given) { chooser = std::make_unique<Chooser>(std::move(given)); }
    void Run(const Loop& loop, const Game& game, Calls& calls) const;

private:
    /// Null but under `check`.
    std::unique_ptr<Chooser> chooser;
};

}  // namespace tactus::detail
