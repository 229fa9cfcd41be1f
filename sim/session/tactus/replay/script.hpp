#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus {

struct InputScript {
    /// In order of instant, and then of line. Give each to `FeedAt(event.at, event)`.
    std::vector<Event> events;
    /// About lines that were skipped.
    std::vector<std::string> warnings;
};

/// Reads an input script. Throws InputError with `source`, the line and the cause.
InputScript ParseScript(std::string_view text, const std::string& source = "script");

/// Feeds each event of an input script at its time, and returns the warnings. Throws as ParseScript does, and then has
/// fed nothing.
std::vector<std::string> FeedScript(SceneManager& manager, std::string_view text, const std::string& source = "script");

namespace detail {

/// Events of the same instant keep their order.
void SortByInstant(std::vector<Event>& events);

/// What stands after the time in a script: `p2 press ctrl+up`.
std::string DescribeEvent(const Event& event);

/// Writes events as a script that ParseScript reads back exactly.
class ScriptWriter {
public:
    explicit ScriptWriter(std::ostream& out);

    void Write(const Event& event);
    /// Writes any press that was held back in case it was the first half of a tap.
    void Finish();

private:
    void WriteLine(const Event& event, bool isTap);

    std::ostream& out;
    std::optional<Event> press;
};

/// As ParseScript, but the events stay packed.
EventList ReadScript(std::string_view text, const std::string& source,
                     const std::function<void(const std::string&)>& warn);

}  // namespace detail
}  // namespace tactus
