#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/error.hpp>
#include <tactus/core/limits.hpp>
#include <tactus/core/text.hpp>
#include <tactus/math/sort.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/replay/script_line.hpp>

namespace tactus {
namespace {

using detail::Field;

constexpr std::string_view numberCharacters = "0123456789+-.,";

bool IsScriptComment(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t,;\"");
    return first == std::string_view::npos || text[first] == '#';
}

/// Nothing unless the line is a header such as `time, action, what`. Otherwise the unit it gives to bare times.
std::optional<std::string> ReadScriptHeader(std::string_view line) {
    if (line[0] >= '0' && line[0] <= '9') return std::nullopt;
    std::string text = detail::Lower(line);
    std::ranges::replace_if(
        text, [](char letter) { return std::string_view{"#,;|\"()[]_/\t"}.find(letter) != std::string_view::npos; },
        ' ');
    if (text.size() > detail::limits::nameBytes) return std::nullopt;
    const std::vector<Field> words = detail::SplitFields(text, {.separators = " ", .skipEmpty = true});
    const auto isOneOf = [](const Field& word, std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, word.text) != names.end();
    };
    if (words.size() < 2 || !isOneOf(words[0], {"time", "t", "when", "at", "seconds", "timestamp"}))
        return std::nullopt;
    const bool hasUnit = detail::IsDurationUnit(words[1].text);
    const std::size_t next = hasUnit ? 2 : 1;
    if (next == words.size() || !isOneOf(words[next], {"action", "event", "player", "input", "command"}))
        return std::nullopt;
    return hasUnit ? words[1].text : "s";
}

bool LooksLikeTime(std::string_view text) {
    const std::size_t comma = text.find(',');
    const bool decimalComma = comma == std::string_view::npos || text.find_first_of("0123456789", comma) == comma + 1;
    return text.find_first_of(numberCharacters) == 0 && decimalComma && text.find(';') == std::string_view::npos &&
           text.rfind(',') == comma;
}

struct SplitLine {
    std::vector<Field> fields;
    bool semicolons = false;
};

/// Splits at whichever separator follows the time, so that the others can stand in the time or in text.
SplitLine SplitScriptLine(std::string_view line) {
    std::string fault;
    bool splits = false;
    for (const std::string_view separators : {" \t", "; \t", ", \t"}) {
        try {
            std::vector<Field> fields = detail::SplitFields(line, {separators, true, true, true});
            splits = true;
            if (fields.empty() || !LooksLikeTime(fields[0].text)) continue;
            if (fields.size() > 1 && fields[1].text.find_first_of(",;") != std::string::npos) continue;
            if (fields.size() > 1 && detail::IsDurationUnit(fields[1].text)) {
                fields[0].text += fields[1].text;
                fields.erase(fields.begin() + 1);
            }
            return {std::move(fields), separators[0] == ';'};
        } catch (const InputError& error) {
            fault = error.what();
        }
    }
    // Cells in quotes fail with every separator but their own, and that fault is not the cause.
    if (!fault.empty() && !(splits && line.starts_with('"'))) throw InputError(fault);
    if (line.find_first_of("0123456789") == std::string_view::npos) {
        throw InputError(
            fmt::format("{} has no time. If it is a header, the columns must be time, action and what, as "
                        "in `0.5s tap space` or `1s set steer 0.25`",
                        detail::Excerpt(line)));
    }
    throw InputError(
        fmt::format("expected a time, an action and what it acts on, such as `0.5s tap space`, and found {}",
                    detail::Excerpt(line)));
}

bool IsEventLine(const TextLine& line) {
    try {
        std::vector<Field> fields = SplitScriptLine(line.text).fields;
        detail::DecimalMarks marks;
        marks.NoteSemicolons();
        return !detail::ReadAction(std::vector<Field>{fields.begin() + 1, fields.end()}, marks).empty();
    } catch (const Error&) {
        return false;
    }
}

/// The lines above the header, unless one of them is an event.
std::vector<TextLine> FindTitle(std::string_view text, const std::string& source) {
    constexpr std::size_t linesSearched = 50;
    std::vector<TextLine> above;
    bool hasHeader = false;
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        if (detail::Trim(line.text).empty()) return true;
        if (above.size() == linesSearched || IsEventLine(line)) return false;
        hasHeader = ReadScriptHeader(line.text).has_value();
        if (!hasHeader) above.push_back(line);
        return !hasHeader;
    });
    return hasHeader ? above : std::vector<TextLine>{};
}

/// How many events a line stands for if it is a good one, found without reading it properly.
std::size_t GuessEvents(std::string_view line) {
    const auto isGap = [](char letter) {
        return letter == ' ' || letter == '\t' || letter == ',' || letter == ';' || letter == '"';
    };
    const auto hasDigit = [](std::string_view word) {
        return std::ranges::any_of(word, [](char letter) { return letter >= '0' && letter <= '9'; });
    };
    bool hasTime = false;
    for (auto end = line.begin(); end != line.end();) {
        const auto start = std::find_if_not(end, line.end(), isGap);
        end = std::find_if(start, line.end(), isGap);
        const std::string_view word{start, end};
        if (word.starts_with('#') || (!hasTime && !hasDigit(word))) return 0;
        hasTime = true;
        // Times and players have digits, and no action has.
        if (hasDigit(word)) continue;
        const std::string lower = detail::Lower(word);
        if (lower == "tap" || lower == "click") return 2;
        if (!detail::IsDurationUnit(lower)) return 1;
    }
    return 0;
}

std::string TooManyEvents() {
    return fmt::format("a script can have at most {} events", detail::limits::pendingEvents);
}

/// Refuses a script with too many events at once, where reading it would take a while.
void ExpectFewEnoughEvents(std::string_view text, const std::string& source) {
    constexpr std::size_t leastBytesForEach = std::string_view{"0 tap a\n"}.size() / 2;
    if (text.size() < detail::limits::pendingEvents * leastBytesForEach) return;
    std::size_t events = 0;
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        events += GuessEvents(line.text);
        if (events <= detail::limits::pendingEvents) return true;
        throw InputError(source, line.number, TooManyEvents());
    });
}

std::string_view NumberOf(std::string_view time) { return time.substr(0, time.find_first_not_of(numberCharacters)); }

/// The number that a line sets a control to; empty for any other line.
std::string_view ControlValueOf(const std::vector<Field>& fields) {
    const auto isSet = [](const Field& field) { return (detail::Lower(field.text) + ' ').starts_with("set "); };
    if (std::ranges::none_of(std::span{fields}.first(std::min<std::size_t>(fields.size(), 3)), isSet)) return {};
    const std::string_view last =
        std::find_if(fields.rbegin(), fields.rend(), [](const Field& field) { return !field.text.empty(); })->text;
    return last.substr(last.find_last_not_of("0123456789+-.,eE") + 1);
}

/// Calls `visit` with the fields of each line that should be an event, and the unit of bare times there.
template <class Visit>
void ForEachEventLine(std::string_view text, std::size_t firstLine, const std::string& source, Visit visit) {
    std::string unit = "s";
    detail::ForEachLine(text, source, [&](const TextLine& line) {
        if (line.number < firstLine || detail::Trim(line.text).empty()) return true;
        try {
            if (const auto headerUnit = ReadScriptHeader(line.text)) {
                unit = *headerUnit;
            } else if (!IsScriptComment(line.text)) {
                // A no-break space, as text pasted from a page has, is a space unless it stands in quotes.
                const std::size_t quote = std::min(line.text.find('"'), line.text.size());
                std::string plain{line.text.substr(0, quote)};
                boost::algorithm::replace_all(plain, "\xC2\xA0", " ");
                visit(SplitScriptLine(plain.append(line.text.substr(quote))), unit);
            } else if (const std::size_t mark = line.text.find('#'); mark != std::string_view::npos) {
                detail::RefuseSpreadsheetError(line.text.substr(mark));
            }
        } catch (const Error& error) {
            throw InputError(source, line.number, error.what());
        }
        return true;
    });
}

}  // namespace

void detail::SortByInstant(std::vector<Event>& events) {
    StableSort(events, [](const Event& left, const Event& right) { return left.at < right.at; });
}

detail::EventList detail::ReadScript(std::string_view text, const std::string& source,
                                     const std::function<void(const std::string&)>& warn) {
    ExpectFewEnoughEvents(text, source);
    const std::vector<TextLine> title = FindTitle(text, source);
    const std::size_t firstLine = title.empty() ? 1 : title.back().number + 1;

    DecimalMarks marks;
    // With neither of these, a point can only be the decimal mark.
    if (text.find(',') != std::string_view::npos || text.find(';') != std::string_view::npos) {
        ForEachEventLine(text, firstLine, source, [&](const SplitLine& line, const std::string& /*unit*/) {
            if (line.semicolons) marks.NoteSemicolons();
            marks.Note(NumberOf(line.fields[0].text));
            marks.Note(ControlValueOf(line.fields));
        });
    }
    EventList events;
    ForEachEventLine(text, firstLine, source, [&](SplitLine line, const std::string& unit) {
        const std::string& time = line.fields[0].text;
        const std::string_view number = NumberOf(time);
        const auto at = ParseDuration(marks.WithPoint(number) + (number == time ? unit : time.substr(number.size())));
        line.fields.erase(line.fields.begin());
        for (Event& event : ReadAction(std::move(line.fields), marks)) {
            event.at = at;
            events.Add(event);
        }
        if (events.Count() > limits::pendingEvents) throw InputError(TooManyEvents());
    });
    events.SortByInstant();

    for (const TextLine& line : title) {
        if (!IsScriptComment(line.text))
            warn(fmt::format("{}:{}: skipped {}, which is above the header", source, line.number, Excerpt(line.text)));
    }
    return events;
}

InputScript ParseScript(std::string_view text, const std::string& source) {
    InputScript script;
    const detail::EventList events =
        detail::ReadScript(text, source, [&](const std::string& warning) { script.warnings.push_back(warning); });
    script.events = events.First(events.Count());
    return script;
}

std::vector<std::string> FeedScript(SceneManager& manager, std::string_view text, const std::string& source) {
    InputScript script = ParseScript(text, source);
    for (const Event& event : script.events) detail::ExpectKnownControl(manager.GetGame().Controls(), event);
    for (const Event& event : script.events) manager.FeedAt(event.at, event);
    return std::move(script.warnings);
}

namespace detail {
namespace {

struct WrittenAction {
    std::string verb;
    std::string what{};
};

WrittenAction ActionOf(const Event& event, bool isTap) {
    const std::string position = HasPosition(event) ? fmt::format(" {} {}", event.position.x, event.position.y) : "";
    const auto chord = [&](const std::string& key) {
        return fmt::format("{}{}{}{}{}", Has(event.modifiers, Modifiers::Ctrl) ? "ctrl+" : "",
                           Has(event.modifiers, Modifiers::Alt) ? "alt+" : "",
                           Has(event.modifiers, Modifiers::Shift) ? "shift+" : "", key, position);
    };
    const std::string key = KeyName(event.key);
    if (isTap && IsMouseButton(event.key)) return {"click", chord(key.substr(std::string_view{"mouse"}.size()))};
    switch (event.kind) {
        case Event::Kind::Press: return {isTap ? "tap" : "press", chord(key)};
        case Event::Kind::Release: return {"release", chord(key)};
        case Event::Kind::Repeat: return {"repeat", chord(key)};
        case Event::Kind::Text: return {"type", Quote(event.text)};
        case Event::Kind::MouseMove: return {"mouse", position.substr(1)};
        case Event::Kind::Wheel: return {"wheel", std::to_string(event.notches) + position};
        case Event::Kind::Resize: return {"resize", fmt::format("{} {}", event.size.width, event.size.height)};
        case Event::Kind::Focus: return {"focus"};
        case Event::Kind::Blur: return {"blur"};
        case Event::Kind::Join: return {"join", Quote(event.name)};
        case Event::Kind::Leave: return {"leave"};
        case Event::Kind::Message:
        case Event::Kind::Control: break;
    }
    const bool plain = event.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    const std::string name = plain ? event.name : Quote(event.name);
    if (event.kind == Event::Kind::Message) return {"message", fmt::format("{} {}", name, Quote(event.text))};
    // A script has no infinity, and the largest number is clamped to the same end.
    constexpr double largest = std::numeric_limits<double>::max();
    return {"set", fmt::format("{} {}", name, std::clamp(event.Value(), -largest, largest))};
}

std::string FormatAction(const Event& event, bool isTap, int verbWidth) {
    auto [verb, what] = ActionOf(event, isTap);
    if (event.player != 1) verb = fmt::format("p{} {}", event.player, verb);
    return what.empty() ? verb : fmt::format("{:{}} {}", verb, verbWidth, what);
}

}  // namespace

std::string DescribeEvent(const Event& event) { return FormatAction(event, false, 1); }

ScriptWriter::ScriptWriter(std::ostream& out) : out(out) { out << "# time         action   what\n"; }

void ScriptWriter::Write(const Event& event) {
    if (press) {
        Event release = *press;
        release.kind = Event::Kind::Release;
        const bool isTap = event == release;
        WriteLine(*std::exchange(press, std::nullopt), isTap);
        if (isTap) return;
    }
    if (event.kind == Event::Kind::Press) {
        press = event;
    } else {
        WriteLine(event, false);
    }
}

void ScriptWriter::Finish() {
    if (press) WriteLine(*std::exchange(press, std::nullopt), false);
}

void ScriptWriter::WriteLine(const Event& event, bool isTap) {
    out << fmt::format("{:14} {}\n", FormatDuration(event.at), FormatAction(event, isTap, 8));
}

}  // namespace detail
}  // namespace tactus
