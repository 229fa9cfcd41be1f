#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/terminal/sequence_splitter.hpp>

namespace tactus::detail {

/// What a sequence says. Most say one thing, and one that is not understood says nothing.
struct TerminalReport {
    /// Presses, repeats and releases of the keyboard's keys.
    std::vector<Event> keys{};
    /// The key that has the letter which was struck, where the layout puts that letter in another place than a US one
    /// does.
    std::optional<Key> letter{};
    /// They came in a form that the kitty protocol follows with a release.
    bool mayBeReleased = false;
    /// Text, the mouse or the focus.
    std::optional<Event> other{};
    /// The terminal's answer on whether it reports releases.
    std::optional<bool> reportsReleases{};
};

TerminalReport Interpret(const Sequence& sequence);

}  // namespace tactus::detail
