#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <utf8proc.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/terminal/input_decoder.hpp>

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

namespace {

/// The numbers of a sequence: fields between semicolons, each of parts between colons.
class Parameters {
public:
    /// Nothing if there is anything else in the text.
    static std::optional<Parameters> Parse(std::string_view text) {
        constexpr int tooLarge = 100'000'000;
        Parameters parameters;
        for (const char byte : text) {
            if (byte == ';') {
                parameters.fields.push_back({0});
            } else if (byte == ':') {
                parameters.fields.back().push_back(0);
            } else if (int& number = parameters.fields.back().back(); byte >= '0' && byte <= '9' && number < tooLarge) {
                number = number * 10 + (byte - '0');
            } else {
                return std::nullopt;
            }
        }
        return parameters;
    }

    /// 0 for one that is left out.
    [[nodiscard]] int At(std::size_t field, std::size_t part = 0) const {
        return field < fields.size() && part < fields[field].size() ? fields[field][part] : 0;
    }

    std::vector<std::vector<int>> fields{{0}};
};

bool IsTypable(int code) { return utf8proc_codepoint_valid(code) && utf8proc_category(code) != UTF8PROC_CATEGORY_CC; }

/// Shift, Alt and Ctrl have the same bits in xterm's reports as in Modifiers.
Modifiers ModifiersOfBits(int bits) { return static_cast<Modifiers>(bits & 7); }

TerminalReport InterpretCharacter(const std::string& text, Modifiers modifiers) {
    utf8proc_int32_t code = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                     &code);
    TerminalReport report;
    for (const Chord& chord : KeysThatType(static_cast<char32_t>(code))) {
        report.keys.push_back(Event::Press(chord.key, chord.modifiers | modifiers));
    }
    if (modifiers == Modifiers::None && IsTypable(code)) report.other = Event::Text(text);
    return report;
}

TerminalReport InterpretMouse(int bits, int column, int row, bool isRelease) {
    constexpr int motion = 32, wheel = 64, extraButtons = 128;
    if (bits < 0 || bits >= extraButtons) return {};
    const int x = std::clamp(column - 1, 0, limits::coordinate);
    const int y = std::clamp(row - 1, 0, limits::coordinate);
    const int button = bits & 3;
    if ((bits & motion) != 0) return {.other = Event::MouseMove(x, y)};
    if ((bits & wheel) != 0) {
        if (button > 1 || isRelease) return {};
        return {.other = Event::Wheel(button == 0 ? -1 : 1, x, y)};
    }
    // The old form does not say which button went up.
    const Key key = button == 3 ? Key::None : static_cast<Key>(static_cast<int>(Key::MouseLeft) + button);
    const auto make = isRelease || button == 3 ? Event::MouseRelease : Event::MousePress;
    return {.other = make(key, x, y, ModifiersOfBits(bits >> 2))};
}

Key FunctionKey(int number) { return static_cast<Key>(static_cast<int>(Key::F1) + number - 1); }

Key KeyOfLetter(char letter) {
    constexpr std::string_view letters = "ABCDHFPQRS";
    constexpr std::array keys{Key::Up,  Key::Down, Key::Right, Key::Left, Key::Home,
                              Key::End, Key::F1,   Key::F2,    Key::F3,   Key::F4};
    const std::size_t place = letters.find(letter);
    return place == std::string_view::npos ? Key::None : keys[place];
}

/// rxvt sends an arrow's letter in lower case: after ESC [ for Shift, and after ESC O for Ctrl.
Key KeyOfRxvtArrow(char letter) {
    return letter >= 'a' && letter <= 'd' ? KeyOfLetter(static_cast<char>(letter - 'a' + 'A')) : Key::None;
}

/// As in ESC [ 3 ~.
Key KeyOfNumber(int number) {
    constexpr std::array editing{Key::Home,   Key::Insert,   Key::Delete, Key::End,
                                 Key::PageUp, Key::PageDown, Key::Home,   Key::End};
    if (number >= 1 && number <= 8) return editing[static_cast<std::size_t>(number - 1)];
    if (number >= 11 && number <= 15) return FunctionKey(number - 10);
    if (number >= 17 && number <= 21) return FunctionKey(number - 11);
    return number == 23 || number == 24 ? FunctionKey(number - 12) : Key::None;
}

/// As in ESC [ 97 u. The kitty protocol numbers the keypad and the modifiers in Unicode's private use area.
Key KeyOfCode(int code) {
    using enum Key;
    constexpr int firstOfKeypad = 57399, leftShift = 57441, rightShift = 57447;
    constexpr std::array keypad{Digit0, Digit1, Digit2, Digit3,   Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
                                Period, Slash,  None,   Minus,    Equal,  Enter,  Equal,  Comma,  Left,   Right,
                                Up,     Down,   PageUp, PageDown, Home,   End,    Insert, Delete};
    if (code >= firstOfKeypad && code < firstOfKeypad + std::ssize(keypad)) {
        return keypad[static_cast<std::size_t>(code - firstOfKeypad)];
    }
    for (const int shift : {leftShift, rightShift}) {
        if (code >= shift && code < shift + 3) return static_cast<Key>(static_cast<int>(Shift) + code - shift);
    }
    const std::vector<Chord> chords = KeysThatType(static_cast<char32_t>(code));
    return chords.size() == 1 && !Has(chords[0].modifiers, Modifiers::Ctrl) ? chords[0].key : None;
}

/// The second field of every key's sequence: 1 + its modifiers, then 1 for a press, 2 a repeat or 3 a release.
TerminalReport KeyReport(Key key, const Parameters& parameters, Modifiers implied = Modifiers::None) {
    constexpr int superHyperOrMeta = 8 | 16 | 32;
    const int bits = std::max(parameters.At(1) - 1, 0);
    const int action = parameters.At(1, 1);
    // A shortcut of the desktop's is not meant for the game, though a key may be let go during one.
    if (key == Key::None || action > 3 || ((bits & superHyperOrMeta) != 0 && action != 3)) return {};
    const auto make = action == 3 ? Event::Release : action == 2 ? Event::Repeat : Event::Press;
    return {.keys = {make(key, ModifiersOfBits(bits) | implied)}, .mayBeReleased = true};
}

/// ESC [ code : shifted : place ; modifiers : action ; text u
TerminalReport InterpretKittyKey(const Parameters& parameters) {
    const int place = parameters.At(0, 2);
    TerminalReport report = KeyReport(KeyOfCode(place != 0 ? place : parameters.At(0)), parameters);
    // A layout with no Latin letters has none to follow, so there the place counts.
    constexpr int firstNotLatin = 0x370;
    if (const int code = parameters.At(0); place != 0 && code < firstNotLatin) report.letter = KeyOfCode(code);
    if (parameters.fields.size() < 3 || parameters.At(1, 1) == 3) return report;
    std::string text;
    for (const int code : parameters.fields[2]) {
        std::array<utf8proc_uint8_t, 4> bytes{};
        if (IsTypable(code)) text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
    }
    if (!text.empty()) report.other = Event::Text(std::move(text));
    return report;
}

TerminalReport InterpretMarked(char mark, const Parameters& parameters, char last) {
    if (mark == '<' && (last == 'M' || last == 'm') && parameters.fields.size() == 3) {
        return InterpretMouse(parameters.At(0), parameters.At(1), parameters.At(2), last == 'm');
    }
    if (mark == '?' && last == 'u') return {.reportsReleases = (parameters.At(0) & 2) != 0};
    if (mark == '[' && last >= 'A' && last <= 'E') return {.keys = {Event::Press(FunctionKey(last - 'A' + 1))}};
    return {};
}

TerminalReport InterpretControl(std::string_view text) {
    if (text == "I") return {.other = Event::Focus()};
    if (text == "O") return {.other = Event::Blur()};
    const char last = text.back();
    text.remove_suffix(1);
    const bool isMarked = !text.empty() && text[0] > ';';
    const std::optional<Parameters> parameters = Parameters::Parse(text.substr(isMarked ? 1 : 0));
    if (!parameters) return {};
    if (isMarked) return InterpretMarked(text[0], *parameters, last);

    const int first = parameters->At(0);
    if (last == 'u') return InterpretKittyKey(*parameters);
    // xterm's modifyOtherKeys, and then rxvt's ways to say Shift and Ctrl.
    if (last == '~' && first == 27) return KeyReport(KeyOfCode(parameters->At(2)), *parameters);
    if (last == '$') return KeyReport(KeyOfNumber(first), *parameters, Modifiers::Shift);
    if (last == '^') return KeyReport(KeyOfNumber(first), *parameters, Modifiers::Ctrl);
    if (last == '@') return KeyReport(KeyOfNumber(first), *parameters, Modifiers::Ctrl | Modifiers::Shift);
    if (text.empty() && KeyOfRxvtArrow(last) != Key::None)
        return KeyReport(KeyOfRxvtArrow(last), *parameters, Modifiers::Shift);
    if (last == '~') return KeyReport(KeyOfNumber(first), *parameters);
    if (first > 1 || parameters->fields.size() > 2) return {};
    return last == 'Z' ? KeyReport(Key::Tab, *parameters, Modifiers::Shift) : KeyReport(KeyOfLetter(last), *parameters);
}

TerminalReport InterpretShifted(std::string_view text) {
    if (const Key arrow = KeyOfRxvtArrow(text.back()); arrow != Key::None && text.size() == 1)
        return {.keys = {Event::Press(arrow, Modifiers::Ctrl)}};
    const Key key = text.back() == 'M' ? Key::Enter : KeyOfLetter(text.back());
    const std::optional<Parameters> parameters = Parameters::Parse(text.substr(0, text.size() - 1));
    if (key == Key::None || !parameters) return {};
    return {.keys = {Event::Press(key, ModifiersOfBits(std::max(parameters->fields.back()[0] - 1, 0)))}};
}

}  // namespace

TerminalReport Interpret(const Sequence& sequence) {
    const std::string& text = sequence.text;
    const auto offsetByte = [&](std::size_t place) { return static_cast<unsigned char>(text[place]) - ' '; };
    switch (sequence.kind) {
        case Sequence::Kind::Character: return InterpretCharacter(text, Modifiers::None);
        case Sequence::Kind::AltCharacter: return InterpretCharacter(text, Modifiers::Alt);
        case Sequence::Kind::Control: return InterpretControl(text);
        case Sequence::Kind::Shifted: return InterpretShifted(text);
        case Sequence::Kind::OldMouse: return InterpretMouse(offsetByte(0), offsetByte(1), offsetByte(2), false);
        case Sequence::Kind::Paste: break;
    }
    return text.empty() ? TerminalReport{} : TerminalReport{.other = Event::Text(text)};
}

namespace {

bool IsJobControl(const Event& key, Key letter) {
    return key.modifiers == Modifiers::Ctrl && key.kind != Event::Kind::Release &&
           (letter == Key::C || letter == Key::Z || letter == Key::Backslash);
}

}  // namespace

std::vector<Event> InputDecoder::Feed(std::string_view bytes, Nanoseconds now) {
    if (!bytes.empty()) lastByte = now;
    std::vector<Sequence> sequences;
    splitter.Feed(bytes, sequences);
    return Decode(sequences, now);
}

std::vector<Event> InputDecoder::Decode(const std::vector<Sequence>& sequences, Nanoseconds now) {
    std::vector<Event> events;
    for (const Sequence& sequence : sequences) {
        TerminalReport report = Interpret(sequence);
        reportsReleases = report.reportsReleases.value_or(reportsReleases);
        if (sequence.afterEscape && report.keys.empty()) keys.Strike(Event::Press(Key::Escape), now, events);
        for (Event& key : report.keys) {
            if (sequence.afterEscape) key.modifiers = key.modifiers | Modifiers::Alt;
            if (const Key letter = report.letter.value_or(key.key); jobControl && IsJobControl(key, letter)) {
                if (key.kind == Event::Kind::Press) jobControl(letter);
            } else if (key.kind != Event::Kind::Press || (reportsReleases && report.mayBeReleased)) {
                keys.Report(key, events);
            } else {
                keys.Strike(key, now, events);
            }
        }
        if (!report.other) continue;
        // The releases would go to another window.
        if (report.other->kind == Event::Kind::Blur) keys.ReleaseAll(events);
        if (HasKey(*report.other)) {
            keys.Report(*report.other, events);
        } else {
            events.push_back(std::move(*report.other));
        }
    }
    return events;
}

std::optional<InputDecoder::Nanoseconds> InputDecoder::Deadline() const {
    const std::optional<Nanoseconds> patience = splitter.Patience();
    const std::optional<Nanoseconds> release = keys.Deadline();
    return patience ? std::min(lastByte + *patience, release.value_or(Nanoseconds::max())) : release;
}

std::vector<Event> InputDecoder::Expire(Nanoseconds now) {
    std::vector<Sequence> sequences;
    if (const auto patience = splitter.Patience(); patience && now >= lastByte + *patience) splitter.GiveUp(sequences);
    std::vector<Event> events = Decode(sequences, now);
    keys.Expire(now, events);
    return events;
}

std::vector<Event> InputDecoder::ReleaseAll() {
    std::vector<Event> events;
    keys.ReleaseAll(events);
    return events;
}

}  // namespace tactus::detail
