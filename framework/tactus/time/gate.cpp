#include <tactus/time/gate.hpp>

namespace tactus::detail {

void Gate::RefuseThread() const {
    if (IsInLoop()) {
        throw Error(
            "inside ParallelFor or ParallelSum the simulation can only be read; keep a result for each index, and act "
            "on them after the loop. For random numbers, give the body a second parameter, Rng&");
    }
    throw Error("this simulation is running on another thread; use each simulation from one thread at a time");
}

}  // namespace tactus::detail
