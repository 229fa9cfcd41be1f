#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include <tactus/net/scene_output.hpp>

namespace tactus::detail {

/// Matches what a prediction emits, however often it is run again, with what the confirmed simulation does: by name,
/// value and count, within a window of time. So each output is told of once, and settled once.
class OutputLedger {
public:
    using Time = std::chrono::nanoseconds;

    explicit OutputLedger(Time window) : window(window) {}

    /// A late guest catches up on frames that it was not there for, and is told of nothing in those.
    void SetJoinedAt(Time instant) { joinedAt = instant; }
    void Predict(const std::string& name, const std::string& value, Time at);
    void Confirm(const std::string& name, const std::string& value, Time at);
    /// The prediction is thrown away. The next one may emit the same again, at other instants.
    void Rewind();
    /// Cancels what was last predicted more than the window before this instant.
    void Expire(Time confirmed);
    void CancelAll();

    /// The oldest that has not been told.
    std::optional<SceneOutput> TakeNews();

private:
    using Kind = std::pair<std::string, std::string>;
    /// The outputs of one name and value that were predicted and are not settled.
    struct Open {
        std::deque<Time> instants;
        /// So many, from the first, are in the present prediction.
        std::size_t foreseen = 0;
    };

    /// Among those from number `first` on.
    void CancelBefore(const Kind& kind, Open& open, std::size_t first, Time instant);

    [[nodiscard]] bool IsHeard(Time at) const { return joinedAt == Time{} || at > joinedAt; }

    Time window;
    Time joinedAt{};
    std::map<Kind, Open> unsettled;
    std::deque<SceneOutput> news;
};

}  // namespace tactus::detail
