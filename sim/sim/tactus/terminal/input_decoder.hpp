#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/terminal/keys.hpp>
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

/// Turns a terminal's bytes into valid events, in which every press has its release. It reads no clock: times are the
/// caller's, from any origin.
class InputDecoder {
public:
    using Nanoseconds = std::chrono::nanoseconds;

    explicit InputDecoder(Nanoseconds keyHold = defaultKeyHold, bool escapeMeansAlt = false)
        : splitter(escapeMeansAlt), keys(keyHold) {}

    /// From now on Ctrl-C, Ctrl-Z and Ctrl-\ make no events, and are given to this as Key::C and so on. They go by the
    /// letter on the key, and not by its place.
    void OnJobControl(std::function<void(Key letter)> handler) { jobControl = std::move(handler); }

    std::vector<Event> Feed(std::string_view bytes, Nanoseconds now);

    /// When to call Expire, if no bytes come first.
    [[nodiscard]] std::optional<Nanoseconds> Deadline() const;
    /// What silence until `now` means: the Escape key, or that a key is up again. Feed what has arrived first.
    std::vector<Event> Expire(Nanoseconds now);
    /// For when the keyboard is taken away.
    std::vector<Event> ReleaseAll();

private:
    std::vector<Event> Decode(const std::vector<Sequence>& sequences, Nanoseconds now);

    std::function<void(Key)> jobControl;
    SequenceSplitter splitter;
    HeldKeys keys;
    Nanoseconds lastByte{};
    bool reportsReleases = false;
};

}  // namespace tactus::detail
