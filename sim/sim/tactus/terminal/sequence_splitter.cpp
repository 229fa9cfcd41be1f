#include <bit>
#include <utility>

#include <tactus/core/duration.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/terminal/sequence_splitter.hpp>

namespace tactus::detail {
namespace {

constexpr char escape = '\x1b';
constexpr std::string_view replacement = "\uFFFD";
constexpr std::string_view pasteEnd = "\x1b[201~";

bool IsContinuation(char byte) { return std::countl_one(static_cast<unsigned char>(byte)) == 1; }

/// As its first byte announces it; 1 for a byte that begins nothing.
std::size_t CharacterLength(char first) {
    const int ones = std::countl_one(static_cast<unsigned char>(first));
    return ones >= 2 && ones <= 4 ? static_cast<std::size_t>(ones) : 1;
}

std::string_view CharacterOrReplacement(std::string_view bytes) { return IsUtf8(bytes) ? bytes : replacement; }

std::string CleanPaste(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        if (bytes.starts_with("\r\n")) bytes.remove_prefix(1);
        std::size_t length = 1;
        while (length < std::min(CharacterLength(bytes[0]), bytes.size()) && IsContinuation(bytes[length])) ++length;
        const std::string_view character = CharacterOrReplacement(bytes.substr(0, length));
        const bool isControl = character < " " || (character >= "\x7f" && character < "\u00A0");
        if (!isControl || character == "\t" || character == "\n") text += character;
        if (character == "\r") text += '\n';
        bytes.remove_prefix(length);
    }
    return text;
}

}  // namespace

void SequenceSplitter::Feed(std::string_view bytes, std::vector<Sequence>& sequences) {
    output = &sequences;
    for (const char byte : bytes) {
        while (!Take(byte)) {
        }
    }
}

bool SequenceSplitter::Take(char byte) {
    switch (state) {
        case State::Ground: TakeFirst(byte, Sequence::Kind::Character); break;
        case State::Utf8: return TakeUtf8(byte);
        case State::Escape: return TakeAfterEscape(byte);
        case State::Control:
        case State::Shifted: return TakeParameter(byte);
        case State::String:
        case State::StringEscape: return TakeString(byte);
        case State::Paste: TakePasted(byte); break;
        case State::OldMouse:
            pending += byte;
            if (pending.size() == 3) Finish(Sequence::Kind::OldMouse, pending);
            break;
    }
    return true;
}

void SequenceSplitter::TakeFirst(char byte, Sequence::Kind kind) {
    if (byte == escape) return Begin(State::Escape);
    if (CharacterLength(byte) == 1) return Finish(kind, std::string{CharacterOrReplacement({&byte, 1})});
    Begin(State::Utf8);
    characterKind = kind;
    pending += byte;
}

bool SequenceSplitter::TakeUtf8(char byte) {
    const bool belongs = IsContinuation(byte);
    if (belongs) pending += byte;
    if (!belongs || pending.size() == CharacterLength(pending[0])) {
        Finish(characterKind, std::string{CharacterOrReplacement(pending)});
    }
    return belongs;
}

bool SequenceSplitter::TakeAfterEscape(char byte) {
    if (byte == escape && escapeMeansAlt && !hasSpareEscape) return hasSpareEscape = true;
    if (byte != '[' && byte != 'O') GiveSpareEscape();
    if (byte == escape) {
        Finish(Sequence::Kind::Character, {escape});
        return false;
    }
    if (byte == '[' || byte == 'O') {
        Begin(byte == '[' ? State::Control : State::Shifted);
    } else if (std::string_view{"]P_^X"}.find(byte) != std::string_view::npos) {
        Begin(State::String);
        pending += byte;
    } else {
        TakeFirst(byte, Sequence::Kind::AltCharacter);
    }
    return true;
}

bool SequenceSplitter::TakeParameter(char byte) {
    if (byte < ' ' || byte > '~') {
        Begin(State::Ground);
        return false;
    }
    if (pending.size() <= limits::sequenceBytes) pending += byte;
    // The Linux console sends ESC [ [ A for F1, and rxvt ends a shifted key with $.
    const bool isFinal = (byte >= '@' && pending != "[") ||
                         (byte == '$' && pending.find_first_not_of("0123456789") == pending.size() - 1);
    if (!isFinal) return true;
    if (pending.size() > limits::sequenceBytes) {
        Begin(State::Ground);
    } else if (state == State::Shifted) {
        Finish(Sequence::Kind::Shifted, pending);
    } else if (pending == "M" || pending == "200~") {
        Begin(pending == "M" ? State::OldMouse : State::Paste);
    } else {
        Finish(Sequence::Kind::Control, pending);
    }
    return true;
}

bool SequenceSplitter::TakeString(char byte) {
    if (state == State::StringEscape) {
        Begin(byte == '\\' ? State::Ground : State::Escape);
        return byte == '\\';
    }
    Begin(byte == '\a' ? State::Ground : byte == escape ? State::StringEscape : State::String);
    return true;
}

void SequenceSplitter::TakePasted(char byte) {
    pending += byte;
    if (pending.ends_with(pasteEnd)) {
        pending.resize(pending.size() - pasteEnd.size());
        Finish(Sequence::Kind::Paste, CleanPaste(pending));
    } else if (pending.size() == limits::pastePieceBytes) {
        // The cut spares a character, a CR LF, and what may be the start of the end mark.
        std::size_t cut = pending.size() - pasteEnd.size();
        for (int back = 0; back < 3 && IsContinuation(pending[cut]); ++back) --cut;
        if (pending[cut - 1] == '\r' && pending[cut] == '\n') --cut;
        output->push_back({Sequence::Kind::Paste, CleanPaste(std::string_view{pending}.substr(0, cut))});
        pending.erase(0, cut);
    }
}

std::optional<std::chrono::nanoseconds> SequenceSplitter::Patience() const {
    if (state == State::Ground) return std::nullopt;
    // What may be a key cannot wait long. The rest can, so that a slow link does not turn its tail into keys.
    if (state == State::Escape || (state == State::String && !pending.empty())) return 50ms;
    return state == State::Paste ? 5s : 1s;
}

void SequenceSplitter::GiveUp(std::vector<Sequence>& sequences) {
    output = &sequences;
    GiveSpareEscape();
    if (state == State::Escape) Finish(Sequence::Kind::Character, {escape});
    if ((state == State::Control || state == State::Shifted) && pending.empty())
        Finish(Sequence::Kind::AltCharacter, state == State::Control ? "[" : "O");
    if (state == State::Utf8) Finish(characterKind, std::string{replacement});
    if (state == State::String && !pending.empty()) Finish(Sequence::Kind::AltCharacter, pending);
    if (state == State::Paste) Finish(Sequence::Kind::Paste, CleanPaste(pending));
    Begin(State::Ground);
}

void SequenceSplitter::GiveSpareEscape() {
    if (std::exchange(hasSpareEscape, false)) output->push_back({Sequence::Kind::Character, {escape}});
}

void SequenceSplitter::Begin(State next) {
    if (next != State::Control && next != State::Shifted) GiveSpareEscape();
    state = next;
    pending.clear();
}

void SequenceSplitter::Finish(Sequence::Kind kind, std::string text) {
    output->push_back({kind, std::move(text), std::exchange(hasSpareEscape, false)});
    Begin(State::Ground);
}

}  // namespace tactus::detail
