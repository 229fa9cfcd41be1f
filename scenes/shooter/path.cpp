#include <deque>
#include <sstream>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include <scenes/shooter/stage.hpp>

namespace scenes::shooter {

using namespace tactus;

namespace {

using Words = std::deque<std::string>;

bool TakeWord(Words& words, std::string_view word) {
    if (words.empty() || words.front() != word) return false;
    words.pop_front();
    return true;
}

bool IsClauseOver(const Words& words) { return words.empty() || words.front() == "," || words.front() == ";"; }

/// A unit that is joined to the number is left as the next word.
double TakeNumber(Words& words, std::string_view after) {
    constexpr double most = 100'000;
    const std::string word = IsClauseOver(words) ? "" : words.front();
    const std::size_t end = std::min(word.find_first_not_of("+0123456789."), word.size());
    // libc++ has no from_chars for doubles.
    std::istringstream digits{word.substr(0, end)};
    digits.imbue(std::locale::classic());
    double number = 0;
    if (!(digits >> number) || !digits.eof() || number > most)
        throw Error(fmt::format("\"{}\" needs a number from 0 to {}", after, most));
    words.pop_front();
    if (end < word.size()) words.push_front(word.substr(end));
    return number;
}

Duration TakeTime(Words& words, std::string_view after) {
    const double number = TakeNumber(words, after);
    if (TakeWord(words, "ms")) return number * 1ms;
    if (TakeWord(words, "s")) return number * 1s;
    throw Error(fmt::format("the time after \"{}\" needs a unit, as in 1.5s or 300ms", after));
}

std::optional<Vector2d> TakeOffset(Words& words) {
    if (TakeWord(words, "up")) return Vector2d{0, -TakeNumber(words, "up")};
    if (TakeWord(words, "down")) return Vector2d{0, TakeNumber(words, "down")};
    if (TakeWord(words, "left")) return Vector2d{-TakeNumber(words, "left"), 0};
    if (TakeWord(words, "right")) return Vector2d{TakeNumber(words, "right"), 0};
    return std::nullopt;
}

void TakeMove(Words& words, Path& path) {
    constexpr double usualSpeed = 100;
    std::optional<Vector2d> change = TakeOffset(words);
    if (!change) throw Error("each part must begin with up, down, left, right, wait, yoyo or repeat");
    if (const auto more = TakeOffset(words)) *change += *more;
    const Duration length = TakeWord(words, "in") ? TakeTime(words, "in") : change->norm() / usualSpeed * 1s;
    Ease ease = Ease::Linear;
    if (!IsClauseOver(words)) {
        ease = ParseEase(words.front());
        words.pop_front();
    }
    path.By(*change, length, ease);
}

void TakeClause(Words& words, Path& path) {
    if (TakeWord(words, "wait")) {
        path.Wait(TakeTime(words, "wait"));
    } else if (TakeWord(words, "yoyo")) {
        path.Yoyo();
    } else if (!TakeWord(words, "repeat")) {
        TakeMove(words, path);
    } else if (IsClauseOver(words)) {
        path.Repeat();
    } else {
        const double rounds = TakeNumber(words, "repeat");
        if (rounds != std::floor(rounds)) throw Error("\"repeat\" needs a whole number");
        path.Repeat(static_cast<std::int64_t>(rounds));
    }
    if (!IsClauseOver(words)) throw Error("a comma is missing between two parts");
}

}  // namespace

Path ReadPath(std::string_view text) {
    const std::string lower =
        boost::to_lower_copy(boost::replace_all_copy(std::string{text}, "\u00a0", " "), std::locale::classic());
    const boost::tokenizer tokens{lower, boost::char_separator<char>{" \t", ",;"}};
    Words words{tokens.begin(), tokens.end()};
    Path path;
    while (!words.empty()) {
        if (!TakeWord(words, ",") && !TakeWord(words, ";")) TakeClause(words, path);
    }
    return path;
}

}  // namespace scenes::shooter
