#include <deque>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <tactus/core/error.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/script_line.hpp>

namespace tactus::detail {
namespace {

class ActionReader {
public:
    ActionReader(std::vector<Field> given, const DecimalMarks& marks)
        : fields(given.begin(), given.end()), marks(marks) {}

    std::vector<Event> Read() {
        action = Lower(Word("an action, such as tap"));
        const auto player = action.starts_with('p') ? ParseInteger<int>(action.substr(1)) : std::nullopt;
        if (player) action = Lower(Word("an action, such as tap"));
        std::vector<Event> events = ReadEvents();
        SkipEmptyCells();
        if (!fields.empty()) {
            throw InputError(
                fmt::format("{} is more than {} takes; begin a comment with #", Excerpt(fields[0].text), action));
        }
        for (Event& event : events) {
            event.player = player.value_or(1);
            Validate(event);
        }
        return events;
    }

private:
    std::vector<Event> ReadEvents() {
        using enum Event::Kind;
        if (action == "press") return {ReadKey(Press, "")};
        if (action == "release") return {ReadKey(Release, "")};
        if (action == "repeat") return {ReadKey(Repeat, "")};
        if (action == "tap" || action == "click") {
            std::vector<Event> events(2, ReadKey(Press, action == "click" ? "mouse" : ""));
            events[1].kind = Release;
            return events;
        }
        if (action == "type") {
            if (fields.empty()) throw InputError("type needs text, such as \"hello\"");
            return {Event::Text(Rest())};
        }
        if (action == "mouse" || action == "wheel") {
            const int notches = action == "wheel" ? Number("the notches") : 0;
            const Point at = Position();
            return {action == "wheel" ? Event::Wheel(notches, at.x, at.y) : Event::MouseMove(at.x, at.y)};
        }
        if (action == "resize") {
            const int width = Number("the width");
            return {Event::Resize(width, Number("the height"))};
        }
        if (action == "message") {
            // A spreadsheet keeps the name and the payload in one cell.
            std::string name = fields.size() > 1 ? Take() : Word("a name");
            return {Event::Message(std::move(name), Rest())};
        }
        if (action == "set") return {ReadControl()};
        if (action == "join") return {Event::Join(Rest())};
        if (action == "leave") return {Event::Leave()};
        if (action == "focus") return {Event::Focus()};
        if (action == "blur") return {Event::Blur()};
        if (action.find_first_of("0123456789") == 0) {
            throw InputError(
                fmt::format("expected an action after the time, and found {}; with decimal commas, put "
                            "semicolons between fields, and write a player as p2",
                            Excerpt(action)));
        }
        throw InputError(UnknownName("action", action,
                                     {"tap", "press", "release", "repeat", "type", "mouse", "click", "wheel", "resize",
                                      "set", "message", "join", "leave", "focus", "blur"}));
    }

    Event ReadControl() {
        // A spreadsheet may keep the name and the value in one cell, and does not quote a name for its spaces.
        std::string name = fields.size() > 1 ? Take() : Word("a control's name");
        while (fields.size() > 1 && fields[0].text.find_first_of("0123456789+-.") != 0) name += ' ' + Take();
        const std::string written = Word("a value");
        // A comma that is still here is a decimal one, in a file whose separator is another.
        const std::optional<double> value =
            ParseReal(marks.WithPoint(boost::algorithm::replace_first_copy(written, "−", "-")));
        if (!value)
            throw InputError(fmt::format("a control's value must be a finite number, not {}", Excerpt(written)));
        return Event::Control(std::move(name), *value);
    }

    Event ReadKey(Event::Kind kind, const std::string& prefix) {
        Event event{.kind = kind};
        std::string name = Word(prefix.empty() ? "a key" : "a button: left, middle or right");
        for (std::size_t plus = name.find('+', 1); plus != std::string::npos; plus = name.find('+', 1)) {
            event.modifiers = event.modifiers | ReadModifier(name.substr(0, plus));
            name.erase(0, plus + 1);
        }
        const auto key = FindKey(prefix + name);
        if (!key) {
            throw InputError(prefix.empty() ? UnknownName("key", name, KeyNames())
                                            : UnknownName("button", name, {"left", "middle", "right"}));
        }
        event.key = *key;
        if (IsMouseButton(*key)) event.position = Position();
        return event;
    }

    static Modifiers ReadModifier(const std::string& name) {
        const auto key = FindKey(name);
        if (key == Key::Shift) return Modifiers::Shift;
        if (key == Key::Alt) return Modifiers::Alt;
        if (key == Key::Ctrl) return Modifiers::Ctrl;
        throw InputError(UnknownName("modifier", name, {"ctrl", "alt", "shift"}));
    }

    Point Position() {
        const int x = Number("the column");
        return {x, Number("the row")};
    }

    int Number(const char* what) {
        const std::string word = Word(what, ", \t");
        const auto number = ParseInteger<int>(word);
        if (!number) throw InputError(fmt::format("{} must be a whole number, not {}", what, Excerpt(word)));
        return *number;
    }

    /// A file with every cell in quotes has "" where another has nothing. Only text can be empty.
    void SkipEmptyCells() {
        while (!fields.empty() && fields[0].text.empty()) fields.pop_front();
    }

    /// One cell may hold several words.
    std::string Word(const char* what, std::string_view separators = " \t") {
        SkipEmptyCells();
        while (!fields.empty() && fields[0].text.find_first_of(separators) != std::string::npos) {
            const std::string cell = std::move(fields[0].text);
            fields.pop_front();
            const std::vector<Field> words =
                SplitFields(cell, {.separators = separators, .backslashes = true, .skipEmpty = true});
            fields.insert(fields.begin(), words.begin(), words.end());
        }
        if (fields.empty()) throw InputError(fmt::format("{} needs {}", action.empty() ? "the line" : action, what));
        return Take();
    }

    std::string Take() {
        const Field field = std::move(fields[0]);
        fields.pop_front();
        return field.quoted ? Unescape(field.text) : field.text;
    }

    /// One field in quotes, or all the words that are left.
    std::string Rest() {
        if (!fields.empty() && fields[0].quoted) return Take();
        std::vector<std::string> words;
        while (!fields.empty() && !fields[0].quoted) words.push_back(Take());
        std::string text = Join(words, " ");
        if (text.starts_with("\u201c") || text.starts_with("\u201e")) {
            throw InputError("this text is in curly quotes; write plain ones (\") around it");
        }
        return text;
    }

    std::deque<Field> fields;
    const DecimalMarks& marks;
    std::string action;
};

}  // namespace

std::vector<Event> ReadAction(std::vector<Field> fields, const DecimalMarks& marks) {
    return ActionReader{std::move(fields), marks}.Read();
}

std::vector<Event> ReadAction(std::string_view line) {
    line = Trim(line.substr(0, line.find_last_not_of("\r\n") + 1));
    if (line.find_first_of("\r\n") != std::string_view::npos) throw InputError("give one line at a time");
    if (line.find_first_of("0123456789") == 0)
        throw InputError(fmt::format("{} begins with a time; leave that out", Excerpt(line)));
    try {
        return ReadAction(
            SplitFields(line, {.separators = " \t", .backslashes = true, .skipEmpty = true, .comments = true}));
    } catch (const Error& error) {
        throw InputError(error.what());
    }
}

}  // namespace tactus::detail
