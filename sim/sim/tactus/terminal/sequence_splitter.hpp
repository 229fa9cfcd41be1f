#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tactus::detail {

/// One whole thing that a terminal sent.
struct Sequence {
    enum class Kind : std::uint8_t {
        /// `text` is one character of UTF-8, which may be a control character.
        Character,
        /// The same, after an ESC.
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

    /// How long to wait for more of what has begun; nothing if nothing has.
    [[nodiscard]] std::optional<std::chrono::nanoseconds> Patience() const;
    /// No more came: a lone ESC is then the Escape key.
    void GiveUp(std::vector<Sequence>& sequences);

private:
    enum class State : std::uint8_t { Ground, Utf8, Escape, Control, Shifted, OldMouse, String, StringEscape, Paste };

    // Those that return false have ended what was under way, and left the byte to be read again.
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

}  // namespace tactus::detail
