#include <algorithm>
#include <array>
#include <string_view>

#include <tactus/terminal/keys.hpp>

namespace tactus::detail {
namespace {

constexpr std::string_view unshiftedKeys = R"(`1234567890-=qwertyuiop[]\asdfghjkl;'zxcvbnm,./)";
constexpr std::string_view shiftedKeys = R"(~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:"ZXCVBNM<>?)";

constexpr std::u32string_view russianLetters = U"ёйцукенгшщзхъфывапролджэячсмитьбюЁЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ";
constexpr std::string_view russianKeys = R"(`qwertyuiop[]asdfghjkl;'zxcvbnm,.~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>)";
static_assert(russianLetters.size() == russianKeys.size());

// In the order of Unicode's compatibility jamo: the consonants from ㄱ, then the vowels from ㅏ.
// clang-format off
constexpr auto jamoKeys = std::to_array<std::string_view>({
    "r", "R", "rt", "s", "sw", "sg", "e", "E", "f", "fr", "fa", "fq", "ft", "fx", "fv", "fg", "a", "q", "Q", "qt", "t",
    "T", "d", "w", "W", "c", "z", "x", "v", "g",
    "k", "o", "i", "O", "j", "p", "u", "P", "h", "hk", "ho", "hl", "y", "n", "nj", "np", "nl", "b", "m", "ml", "l",
});
// clang-format on
static_assert(jamoKeys.size() == U'ㅣ' - U'ㄱ' + 1);

Chord ChordOfAscii(char character) {
    if (const std::size_t place = shiftedKeys.find(character); place != std::string_view::npos) {
        return {static_cast<Key>(unshiftedKeys[place]), Modifiers::Shift};
    }
    if (character == '\r' || character == '\n') return {Key::Enter};
    if (character == '\b' || character == '\x7f') return {Key::Backspace};
    if (character >= ' ' || character == '\t' || character == '\x1b') return {static_cast<Key>(character)};
    constexpr std::string_view withCtrl = R"( abcdefghijklmnopqrstuvwxyz[\]6/)";
    return {static_cast<Key>(withCtrl[static_cast<std::size_t>(character)]), Modifiers::Ctrl};
}

}  // namespace

std::vector<Chord> KeysThatType(char32_t character) {
    if (character < 0x80) return {ChordOfAscii(static_cast<char>(character))};
    if (const std::size_t place = russianLetters.find(character); place != std::u32string_view::npos) {
        return {ChordOfAscii(russianKeys[place])};
    }
    std::vector<Chord> chords;
    if (character >= U'ㄱ' && character <= U'ㅣ') {
        for (const char key : jamoKeys[character - U'ㄱ']) chords.push_back(ChordOfAscii(key));
    }
    return chords;
}

namespace {

/// Above the time between repeats on any common desktop, and below that between the taps of a finger.
constexpr std::chrono::nanoseconds repeatGap = 110ms;
constexpr std::chrono::nanoseconds longestRepeatDelay = 1s;

}  // namespace

template <class Predicate>
void HeldKeys::ReleaseIf(Predicate predicate, std::vector<Event>& events) {
    for (const Held& key : held) {
        if (!predicate(key)) continue;
        events.push_back(key.press);
        events.back().kind = Event::Kind::Release;
    }
    std::erase_if(held, predicate);
}

void HeldKeys::Report(Event event, std::vector<Event>& events) {
    const auto found = std::ranges::find_if(held, [&](const Held& key) {
        return event.key == Key::None ? IsMouseButton(key.press.key) : key.press.key == event.key;
    });
    if (found == held.end()) {
        // Such as the release of the Enter that started the program.
        if (event.kind == Event::Kind::Release) return;
        event.kind = Event::Kind::Press;
    } else if (event.kind == Event::Kind::Release) {
        event.key = found->press.key;
        held.erase(found);
    } else if (event.kind == Event::Kind::Repeat) {
        found->until.reset();
    } else {
        ReleaseIf([&](const Held& key) { return key.press.key == event.key; }, events);
    }
    if (event.kind == Event::Kind::Press) held.push_back({event, std::nullopt});
    events.push_back(std::move(event));
}

HeldKeys::Rhythm HeldKeys::RhythmAfter(Nanoseconds gap) const {
    if (gap < repeatGap) return rhythm == Rhythm::Struck ? Rhythm::Struck : Rhythm::Repeating;
    return gap <= longestRepeatDelay ? Rhythm::Waited : Rhythm::Struck;
}

void HeldKeys::Strike(const Event& press, Nanoseconds now, std::vector<Event>& events) {
    // Strokes that arrive together do not begin a rhythm: they were typed ahead, or sent by a program.
    const bool typedAhead = now == lastStroke && rhythm != Rhythm::Repeating;
    rhythm = press.key == lastKey && !typedAhead ? RhythmAfter(now - lastStroke) : Rhythm::Struck;
    lastKey = press.key;
    lastStroke = now;

    const bool repeats = rhythm == Rhythm::Repeating;
    Report(repeats ? Event::Repeat(press.key, press.modifiers) : press, events);
    std::ranges::find(held, press.key, [](const Held& key) { return key.press.key; })->until =
        now + (repeats ? repeatGap : hold);
}

std::optional<HeldKeys::Nanoseconds> HeldKeys::Deadline() const {
    std::optional<Nanoseconds> first;
    for (const Held& key : held) {
        if (key.until && (!first || key.until < first)) first = key.until;
    }
    return first;
}

void HeldKeys::Expire(Nanoseconds now, std::vector<Event>& events) {
    ReleaseIf([&](const Held& key) { return key.until && *key.until <= now; }, events);
}

void HeldKeys::ReleaseAll(std::vector<Event>& events) {
    ReleaseIf([](const Held&) { return true; }, events);
}

}  // namespace tactus::detail
