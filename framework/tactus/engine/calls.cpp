
#include <fmt/format.h>

#include <tactus/engine/calls.hpp>
#include <tactus/math/guard.hpp>

namespace tactus::detail {

void Calls::Blame(std::string object, std::string state) {
    if (std::exchange(blamedException, std::current_exception()) == std::current_exception()) return;
    blamedObject = std::move(object);
    blamedState = std::move(state);
}

SimulationError::Place Calls::PlaceOfException() const {
    return {.scene = callingScene != nullptr ? callingScene->key : "",
            .callback = callback,
            .clock = {},
            .object = blamedException == std::current_exception() ? blamedObject : "",
            .state = blamedException == std::current_exception() ? blamedState : ""};
}

void Calls::ExpectOutside(const char* call) const {
    gate.ExpectThread();
    if (activity != Activity::Idle) throw Error(fmt::format("{} cannot be called from inside a callback", call));
}

void Calls::RefuseToRun(const char* call) const {
    ExpectOutside(call);
    ThrowIfFailed();
    throw Error("a hold was released from outside while the simulation was being recorded, so it could not replay");
}

void Calls::ExpectChangeable(const char* what) const {
    gate.ExpectThread();
    if (activity == Activity::Render) throw Error(fmt::format("Render cannot change {}", what));
    if (activity == Activity::Idle) ExpectRunnable(what);
    if (!gate.inside) ThrowIfFailed();
}

void Observers::Attach(Observer& observer) {
    if (calls.IsInside()) throw Error("Attach cannot be called from inside a callback");
    if (std::ranges::find(observers, &observer) != observers.end()) throw Error("this observer is already attached");
    if (calls.Doing() == Activity::Idle) std::erase(observers, nullptr);
    observers.push_back(&observer);
    if (observer.IsRecording()) ++calls.GetGate().recorders;
}

void Observers::Detach(Observer& observer) {
    const auto attached = std::ranges::find(observers, &observer);
    if (attached == observers.end()) return;
    *attached = nullptr;
    if (Gate& gate = calls.GetGate(); observer.IsRecording() && --gate.recorders == 0) gate.breached = false;
}

void Observers::SetHandler(OutputHandler handler) {
    onOutput = handler ? std::make_shared<OutputHandler>(std::move(handler)) : nullptr;
}

void Observers::Without(const std::function<void()>& work) {
    Observers away{calls};
    int locks = 0;
    const auto swap = [&] {
        observers.swap(away.observers);
        onOutput.swap(away.onOutput);
        std::swap(calls.GetGate().recorders, locks);
    };
    swap();
    try {
        work();
    } catch (...) {
        swap();
        throw;
    }
    swap();
}

void Observers::Emit(std::string name, std::string value) {
    if (!calls.IsInside()) throw Error("Emit can be called only from a callback other than Render");
    if (!onOutput) return;
    outputs.emplace_back(std::move(name), std::move(value));
    calls.SetDeferredWork(true);
}

void Observers::DeliverOutputs() {
    for (const auto& [name, value] : std::exchange(outputs, {})) {
        if (const std::shared_ptr<OutputHandler> handler = onOutput) (*handler)(name, value);
        calls.ThrowIfFailed();
    }
}

namespace {

/// A loop cut into more parts than there are workers, since some indices may take longer than others.
class SharedLoop {
public:
    SharedLoop(const Loop& loop, Workers& workers)
        : loop(loop), workers(workers), parts(std::min({loop.count, 32 * workers.Count(), mostParts})) {}

    /// Gives the exception of the lowest index.
    std::exception_ptr Run() noexcept {
        try {
            workers.Run(
                parts, [](void* self, std::size_t part) noexcept { static_cast<SharedLoop*>(self)->RunPart(part); },
                this);
        } catch (...) {
            return std::current_exception();
        }
        const auto* const first =
            std::find_if(errors.data(), errors.data() + parts, [](const auto& error) { return error != nullptr; });
        return first != errors.data() + parts ? *first : nullptr;
    }

private:
    static constexpr std::size_t mostParts = 256;

    void RunPart(std::size_t part) noexcept {
        const EditionScope scope{edition};
        try {
            ExpectPortableArithmetic(nullptr);
            errors[part] = loop.Run(StartOfPart(part, parts, loop.count), StartOfPart(part + 1, parts, loop.count));
        } catch (...) {
            errors[part] = std::current_exception();
        }
    }

    const Loop& loop;
    Workers& workers;
    std::size_t parts;
    Edition edition = runningEdition;
    std::array<std::exception_ptr, mostParts> errors{};
};

std::exception_ptr RunBackwards(const Loop& loop) noexcept {
    std::exception_ptr lowest;
    for (std::size_t end = loop.count; end > 0; --end) {
        if (const std::exception_ptr error = loop.Run(end - 1, end)) lowest = error;
    }
    return lowest;
}

}  // namespace

void Loops::Run(const Loop& loop, const Game& game, Calls& calls) const {
    using enum Way;
    const Way way = chooser ? (*chooser)(loop.site) : OnWorkers;
    const bool isShared = way == OnWorkers && game.workers != nullptr && game.workers->Count() > 1 && loop.count > 1;
    std::exception_ptr error;
    const bool onlyRead = calls.GetGate().RunLoop([&] {
        if (isShared) {
            error = SharedLoop{loop, *game.workers}.Run();
        } else {
            error = way == Backwards ? RunBackwards(loop) : loop.Run(0, loop.count);
        }
    });
    if (error) std::rethrow_exception(error);
    if (!onlyRead) throw Error("a PauseHold cannot be released inside ParallelFor or ParallelSum");
}

}  // namespace tactus::detail
