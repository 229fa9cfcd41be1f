#include <algorithm>

#include <tactus/engine/watchers.hpp>

namespace tactus::detail {

void Watchers::Attach(Observer& observer) {
    if (calls.IsInside()) throw Error("Attach cannot be called from inside a callback");
    if (std::ranges::find(observers, &observer) != observers.end()) throw Error("this observer is already attached");
    if (calls.Doing() == Activity::Idle) std::erase(observers, nullptr);
    observers.push_back(&observer);
    if (observer.IsRecording()) ++calls.GetGate().recorders;
}

void Watchers::Detach(Observer& observer) {
    const auto attached = std::ranges::find(observers, &observer);
    if (attached == observers.end()) return;
    *attached = nullptr;
    if (Gate& gate = calls.GetGate(); observer.IsRecording() && --gate.recorders == 0) gate.breached = false;
}

void Watchers::SetHandler(OutputHandler handler) {
    onOutput = handler ? std::make_shared<OutputHandler>(std::move(handler)) : nullptr;
}

void Watchers::Without(const std::function<void()>& work) {
    Watchers away{calls};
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

void Watchers::Emit(std::string name, std::string value) {
    if (!calls.IsInside()) throw Error("Emit can be called only from a callback other than Render");
    if (!onOutput) return;
    outputs.emplace_back(std::move(name), std::move(value));
    calls.SetDeferredWork(true);
}

void Watchers::DeliverOutputs() {
    for (const auto& [name, value] : std::exchange(outputs, {})) {
        if (const std::shared_ptr<OutputHandler> handler = onOutput) (*handler)(name, value);
        calls.ThrowIfFailed();
    }
}

}  // namespace tactus::detail
