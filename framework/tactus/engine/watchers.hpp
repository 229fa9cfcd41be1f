#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tactus/engine/calls.hpp>
#include <tactus/scene/observer.hpp>

namespace tactus::detail {

/// The host's observers and output handler, and the outputs that wait for the running callback to end.
class Watchers {
public:
    using OutputHandler = std::function<void(const std::string& name, const std::string& value)>;

    explicit Watchers(Calls& calls) : calls(calls) {}

    void Attach(Observer& observer);
    void Detach(Observer& observer);
    void SetHandler(OutputHandler handler);
    /// Runs `work` as if nobody were watching.
    void Without(const std::function<void()>& work);

    [[nodiscard]] bool HasObservers() const { return !observers.empty(); }
    /// Calls each observer. One that another attaches meanwhile is first called for whatever happens next.
    template <class Call>
    void ForEach(Call call) {
        // NOLINTNEXTLINE(modernize-loop-convert): the list may grow.
        for (std::size_t index = 0, count = observers.size(); index < count; ++index) {
            if (observers[index] != nullptr) call(*observers[index]);
        }
    }
    /// The same, but it throws if an observer has made the simulation fail, even if that observer caught the exception.
    template <class Call>
    void Notify(Call call) {
        ForEach([&](Observer& observer) {
            call(observer);
            calls.ThrowIfFailed();
        });
    }
    [[nodiscard]] std::chrono::nanoseconds NextSample() const {
        auto next = std::chrono::nanoseconds::max();
        for (const Observer* observer : observers) {
            if (observer != nullptr) next = std::min(next, observer->NextSample());
        }
        return next;
    }

    void Emit(std::string name, std::string value);
    void DeliverOutputs();
    void DropOutputs() { outputs.clear(); }

private:
    /// Null where one was detached, so that detaching during a call moves no other.
    std::vector<Observer*> observers;
    /// Shared with its running call, so that it may replace itself.
    std::shared_ptr<OutputHandler> onOutput;
    std::vector<std::pair<std::string, std::string>> outputs;
    Calls& calls;
};

}  // namespace tactus::detail
