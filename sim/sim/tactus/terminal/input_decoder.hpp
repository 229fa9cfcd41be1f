#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/input/event.hpp>
#include <tactus/terminal/keys.hpp>

namespace tactus::detail {

/// One whole thing that a terminal sent.
struct Sequence {
    enum class Kind : std::uint8_t {
        /// `text` is one character of UTF-8, which may be a control character.
        Character,
        /// `text` is one character that followed an ESC.
        AltCharacter,
        /// `text` is what followed ESC [, with the final byte.
        Control,
        /// `text` is what followed ESC O, with the final byte.
        Shifted,
        /// `text` is the three bytes after ESC [ M, from a terminal without SGR mouse reports.
        OldMouse,
        /// `text` is UTF-8, with no control character but tab and newline.
        Paste,
    };

    Kind kind;
    std::string text;
    /// A second ESC came before it, which some terminals send for Alt.
    bool afterEscape = false;
};

/// Cuts a terminal's bytes into sequences, wherever the reads fall. Strings (OSC, DCS and the like), and sequences that
/// are broken off or too long, are dropped whole.
class SequenceSplitter {
public:
    /// rxvt and PuTTY send Alt with an arrow as ESC and that arrow. From any other terminal that is two keys.
    explicit SequenceSplitter(bool escapeMeansAlt = false) : escapeMeansAlt(escapeMeansAlt) {}

    void Feed(std::string_view bytes, std::vector<Sequence>& sequences);

    /// How long to wait for the rest of an unfinished sequence; nothing if there is none.
    [[nodiscard]] std::optional<std::chrono::nanoseconds> Patience() const;
    /// No more came: a lone ESC is then the Escape key.
    void GiveUp(std::vector<Sequence>& sequences);

private:
    enum class State : std::uint8_t { Ground, Utf8, Escape, Control, Shifted, OldMouse, String, StringEscape, Paste };

    // A Take function returns false if it ended the current sequence and left the byte to be read again.
    bool Take(char byte);
    void TakeFirst(char byte, Sequence::Kind kind);
    bool TakeUtf8(char byte);
    bool TakeAfterEscape(char byte);
    bool TakeParameter(char byte);
    bool TakeString(char byte);
    void TakePasted(char byte);

    void GiveSpareEscape();
    void Begin(State next);
    void Finish(Sequence::Kind kind, std::string text);

    bool escapeMeansAlt;
    bool hasSpareEscape = false;
    State state = State::Ground;
    Sequence::Kind characterKind = Sequence::Kind::Character;
    std::string pending;
    std::vector<Sequence>* output = nullptr;
};

/// What a sequence says. Most say one thing, and one that is not understood says nothing.
struct TerminalReport {
    /// Presses, repeats and releases of the keyboard's keys.
    std::vector<Event> keys{};
    /// The key that has the letter which was struck, where the layout puts that letter in another place than a US one
    /// does.
    std::optional<Key> letter{};
    /// The keys came in a form that the kitty protocol follows with a release.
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
