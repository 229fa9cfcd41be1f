#pragma once

#include <functional>
#include <memory>

#include <tactus/engine/calls.hpp>
#include <tactus/scene/game.hpp>
#include <tactus/scene/parallel.hpp>

namespace tactus::detail {

/// Runs the parallel loops of one simulation.
class Loops {
public:
    enum class Way : std::uint8_t { InPlace, Backwards, OnWorkers };
    /// Says how each loop is to be run, which changes nothing in a sound one.
    using Chooser = std::function<Way(const CallSite& site)>;

    void SetChooser(Chooser given) { chooser = std::make_unique<Chooser>(std::move(given)); }
    void Run(const Loop& loop, const Game& game, Calls& calls) const;

private:
    /// Null but under `check`.
    std::unique_ptr<Chooser> chooser;
};

}  // namespace tactus::detail
