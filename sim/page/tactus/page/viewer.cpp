#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/page/viewer.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/script.hpp>
#include <tactus/scene/game_object.hpp>

namespace tactus::detail {
namespace {

bool IsWorthAMark(const Event& event) {
    using enum Event::Kind;
    return std::ranges::count(std::array{Release, Repeat, MouseMove, Resize, Focus, Blur}, event.kind) == 0;
}

std::string ShortAction(const Event& event) {
    constexpr std::size_t longest = 60;
    std::string action = DescribeEvent(event);
    if (action.size() <= longest) return action;
    // The cut goes before the first byte of a character.
    std::size_t end = longest;
    while ((action[end] & 0xC0) == 0x80) --end;
    return action.substr(0, end) + "…";
}

}  // namespace

Outline::Outline(std::istream& stream, Player::Span span) {
    RecordingReader reader{stream};
    scene = reader.Header().scene;
    const std::chrono::nanoseconds stretch = (span.end - span.start) / mostMarks + 1ns;
    const auto stretchOf = [&](std::chrono::nanoseconds at) { return (at - span.start) / stretch; };
    Mark inFrame;
    try {
        while (const std::optional<Record> record = reader.Next()) {
            if (const auto* event = std::get_if<Event>(&*record)) {
                if (IsWorthAMark(*event) && ++inFrame.count == 1) inFrame.action = ShortAction(*event);
            } else if (const auto* frame = std::get_if<RecordedFrame>(&*record)) {
                if (frame->length > 0ns) shortestFrame = std::min(shortestFrame, frame->length);
                if (inFrame.count == 0) continue;
                const std::chrono::nanoseconds now = inputs.emplace_back(reader.Decoder().Now());
                if (marks.empty() || stretchOf(marks.back().at) != stretchOf(now))
                    marks.push_back({now, inFrame.action});
                marks.back().count += std::exchange(inFrame.count, 0);
            }
        }
    } catch (const DamagedRecording&) {  // NOLINT(bugprone-empty-catch): checking the recording reports it.
    }
    frames = reader.Decoder().Frames();
}

namespace {

Player::Span SpanOf(Player& player) {
    if (const std::optional<Player::Span> span = player.GetSpan()) return *span;
    const std::vector<std::string>& notes = player.GetVerdict().notes;
    throw InputError(notes.empty() ? "the recording ends before its first keyframe" : notes.back());
}

/// Leaves the stream where the player had it.
Outline OutlineOf(std::istream& stream, Player::Span span) {
    stream.clear();
    const std::istream::pos_type position = stream.tellg();
    Outline outline{stream.seekg(0), span};
    stream.clear();
    stream.seekg(position);
    return outline;
}

}  // namespace

PageReplay::PageReplay(Player& player, std::istream& stream, PageClock clock)
    : player(player), clock(std::move(clock)), span(SpanOf(player)), outline(OutlineOf(stream, span)) {
    session.SetPaused(true);
}

Value PageReplay::Describe() const {
    Value marks = Value::List();
    for (const Outline::Mark& mark : outline.marks)
        marks.Append(Value::Object().Add("at", ToSeconds(mark.at)).Add("action", mark.action).Add("count", mark.count));
    Value facts = Value::Object();
    facts.Add("scene", Printable(outline.scene)).Add("start", ToSeconds(span.start)).Add("end", ToSeconds(span.end));
    facts.Add("shortestFrame", ToSeconds(outline.shortestFrame));
    facts.Add("frames", outline.frames).Add("marks", std::move(marks));
    return facts;
}

void PageReplay::Seek(std::chrono::nanoseconds instant) {
    session.Seek(std::clamp(instant, span.start, span.end));
    note.clear();
}

void PageReplay::SetPaused(bool paused) {
    if (!paused && !player.NextEnd() && session.Position() == player.GetVerdict().now) Seek(span.start);
    session.SetPaused(paused);
}

void PageReplay::ChangeViewer() {
    session.ChangeViewer();
    drawnFrame.reset();
}

void PageReplay::JumpToInput(bool isBack) {
    session.SetPaused(true);
    const std::chrono::nanoseconds now = session.Position();
    const auto [first, after] = std::ranges::equal_range(outline.inputs, now);
    if (isBack && first != outline.inputs.begin()) Seek(*std::prev(first));
    if (!isBack && after != outline.inputs.end()) Seek(*after);
}

PageReply PageReplay::Draw() {
    Canvas canvas = CanvasFor(SimulationOf(player.Manager()).input.ReaderFor(session.Viewer(), {}).ScreenSize());
    canvas.SetViewer(session.Viewer());
    try {
        player.Manager().Render(canvas);
    } catch (...) {
        note = Printable(DescribeFailure(std::current_exception()));
    }

    return PictureOf(canvas);
}

PageReply PageReplay::Show() {
    const std::chrono::nanoseconds until = clock() + pageSlice;
    for (auto now = clock(); session.Advance(now) == 0ns && now < until;) now = clock();
    const bool isSeeking = session.IsBusy();
    session.TakeOutputs();

    const Verdict& verdict = player.GetVerdict();
    PageReply reply;
    if (!isSeeking && std::exchange(drawnFrame, verdict.frame) != verdict.frame) reply = Draw();
    if (const auto shown = player.Manager().Now(); shown != verdict.now)
        note = "this frame differs, so the replay has run on to the keyframe at " + FormatDuration(shown);
    reply.facts.Add("now", ToSeconds(verdict.now)).Add("moment", FormatDuration(verdict.now));
    reply.facts.Add("frame", verdict.frame).Add("isPaused", session.View().paused);
    reply.facts.Add("keys", Value::ListOf(session.View().KeysDown()));
    reply.facts.Add("note", note.empty() ? session.View().note : note).Add("viewer", session.Viewer());
    reply.facts.Add("players", player.Manager().Players().size());
    if (isSeeking) reply.facts.Add("sought", session.View().progress.value_or(0));
    return reply;
}

namespace {

Value ReadClocks(const SceneManager& manager) {
    Value clocks = Value::Object();
    for (const ClockInfo& clock : manager.Clocks()) {
        Value facts = Value::Object();
        facts.Add("ticks", clock.ticks).Add("hertz", clock.rate.Hertz()).Add("scale", clock.scale);
        facts.Add("paused", clock.paused);
        if (!clock.holds.empty()) facts.Add("holds", Value::ListOf(clock.holds));
        clocks.Add(Timeline::Label(SimulationOf(manager).GetTimeline().Get(clock.clock)), std::move(facts));
    }
    return clocks;
}

std::optional<double> AsPlottable(const Value& value) {
    const auto convert = []<class T>(const T& scalar) -> std::optional<double> {
        if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(scalar);
        return std::nullopt;
    };
    return std::visit(convert, value.scalar);
}

/// A scalar, a few scalars on one line, or else how many items there are.
std::string RowText(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value.scalar)) return Excerpt(*text);
    const bool isFew = value.items.size() <= 4 && std::ranges::all_of(value.items, [](const Value& item) {
                           return AsPlottable(item).has_value();
                       });
    if (isFew) return ToText(value);
    const char* const unit = value.shape == Value::Shape::Object ? "field" : "item";
    return fmt::format("{} {}{}", value.items.size(), unit, value.items.size() == 1 ? "" : "s");
}

}  // namespace

/// Writes the rows of one reading of the state.
class StateTree::Writer {
public:
    Writer(StateTree& tree, const SceneManager& manager) : tree(tree), manager(manager) {}

    Value WriteAll() {
        const Value scene = FieldPath{}.Read(manager).value_or(Value::Object());
        const auto begin = [&](const std::string& name, const std::string& text) {
            root = name;
            canPlot = name == "scene" || scene.Find(name) == nullptr;
            const bool isOpen = !tree.toggled.contains(root);
            AddRow(root, 0, name, text).Add("isOpen", isOpen);
            return isOpen;
        };
        if (const std::string& path = tree.found; !path.empty()) {
            root = "found";
            const Value value = FieldPath{path}.Read(manager).value_or(Value{});
            canPlot = !NamesMany(path);
            if (WriteRow(value, path, path, 0)) WriteItems(value, path, 1);
        }
        if (begin("scene", Quote(manager.GetCurrentSceneKey()))) WriteItems(scene, "", 1);
        if (begin("objects", "")) WriteObjects(ReadObjects(manager));
        if (begin("services", "")) WriteItems(ReadServices(manager), root, 1);
        if (begin("clocks", "")) WriteItems(ReadClocks(manager), root, 1);
        return std::move(rows);
    }

private:
    Value& AddRow(const std::string& id, int depth, const std::string& name, const std::string& text) {
        rows.Append(Value::Object().Add("id", id).Add("depth", depth).Add("name", Printable(name)).Add("text", text));
        return rows.items.back();
    }

    /// Quoted, since the key of a map may be any bytes, and the id must come back the same.
    [[nodiscard]] std::string IdOf(const std::string& path) const { return root + Quote(path); }

    /// True if the row is a branch that is open.
    bool WriteRow(const Value& value, const std::string& name, const std::string& path, int depth) {
        Value& row = AddRow(IdOf(path), depth, name, RowText(value));
        if (canPlot && AsPlottable(value) && IsUtf8(path)) row.Add("path", path);
        if (value.items.empty()) return false;
        const bool isOpen = tree.toggled.contains(IdOf(path));
        row.Add("isOpen", isOpen);
        return isOpen;
    }

    template <class WriteItem>
    void WriteSome(std::size_t count, const std::string& path, int depth, WriteItem writeItem) {
        for (std::size_t item = 0; item < count; ++item) {
            if (item > 0 && item % itemsAtOnce == 0) {
                const std::string id = IdOf(path) + std::to_string(item);
                if (!tree.toggled.contains(id)) {
                    AddRow(id, depth, "…", fmt::format("{} more", count - item)).Add("isOpen", false);
                    return;
                }
            }
            writeItem(item);
        }
    }

    void WriteItems(const Value& value, const std::string& path, int depth) {
        WriteSome(value.items.size(), path, depth, [&](std::size_t item) {
            const std::string itemPath = value.PathTo(item, path);
            if (WriteRow(value.items[item], value.PathTo(item, ""), itemPath, depth))
                WriteItems(value.items[item], itemPath, depth + 1);
        });
    }

    /// An object goes by its id, so that its row and its plot stay with it as older ones end.
    void WriteObjects(const Value& classes) {
        for (std::size_t key = 0; key < classes.items.size(); ++key) {
            const Value& objects = classes.items[key];
            const std::string path = classes.PathTo(key, root);
            if (objects.items.empty() || !WriteRow(objects, classes.names[key], path, 1)) continue;
            // The "id" that was read may be a field of the object's own.
            const ObjectStore& store = SimulationOf(manager).objects;
            std::vector<std::uint64_t> ids;
            for (const auto& [id, object] : store.Entries()) {
                if (object != nullptr && store.KeyOf(*object) == classes.names[key]) ids.push_back(id);
            }
            WriteSome(ids.size(), path, 2, [&](std::size_t item) {
                const std::uint64_t id = ids[item];
                const std::string byId = fmt::format("objects[{}]", id);
                if (WriteRow(objects.items[item], fmt::format("#{}", id), byId, 2))
                    WriteItems(objects.items[item], byId, 3);
            });
        }
    }

    StateTree& tree;
    const SceneManager& manager;
    Value rows = Value::List();
    std::string root;
    /// False under a root whose paths lead to the scene's own field of that name.
    bool canPlot = true;
};

void StateTree::Toggle(const std::string& id) {
    if (toggled.erase(id) == 0) toggled.insert(id);
}

void StateTree::Find(const SceneManager& manager, const std::string& path) {
    if (!path.empty()) FieldPath{path}.Expect(manager);
    found = path;
    toggled.insert("found" + Quote(path));
}

Value StateTree::Rows(const SceneManager& manager) { return Writer{*this, manager}.WriteAll(); }

std::optional<double> StateTree::NumberAt(const SceneManager& manager, const std::string& path) {
    if (plotted.Text() != path) plotted = FieldPath{path};
    if (const std::optional<Value> value = plotted.Read(manager)) return AsPlottable(*value);
    std::optional<double> number;
    if (!LeadsTo("clocks", path)) return number;
    ForEachScalar(ReadClocks(manager), "clocks", [&](const std::string& own, const Value& scalar) {
        if (own == path) number = AsPlottable(scalar);
    });
    return number;
}

PagePlot::PagePlot(Player& player, std::string path, PageClock clock)
    : player(player), path(std::move(path)), clock(std::move(clock)) {
    if (const std::optional<Player::Span> span = player.GetSpan())
        stretchLength += (span->end - span->start) / mostStretches;
    TakeSample();
}

void PagePlot::TakeSample() {
    // After a frame that differs, the player has already run on to the next keyframe.
    const std::chrono::nanoseconds now = player.GetVerdict().now;
    if (player.Manager().Now() != now) return;
    if (std::exchange(stretch, now / stretchLength) != now / stretchLength) EndStretch();

    const std::optional<double> value = state.NumberAt(player.Manager(), path);
    if (!value || !std::isfinite(*value)) {
        gap = {now, std::numeric_limits<double>::quiet_NaN()};
        return;
    }
    if (!least || *value < least->value) least = {now, *value};
    if (!greatest || *value > greatest->value) greatest = {now, *value};
}

void PagePlot::EndStretch() {
    std::map<std::chrono::nanoseconds, double> inOrder;
    for (std::optional<Sample>* const kept : {&least, &greatest, &gap}) {
        if (const std::optional<Sample> sample = std::exchange(*kept, std::nullopt))
            inOrder[sample->at] = sample->value;
    }
    for (const auto& [at, value] : inOrder) {
        const std::array point{ToSeconds(at), value};
        points.append(reinterpret_cast<const char*>(point.data()), sizeof point);
    }
}

PageReply PagePlot::Continue() {
    for (const auto until = clock() + pageSlice; clock() < until && player.Step();) TakeSample();
    const bool isDone = !player.NextEnd();
    if (isDone) EndStretch();
    PageReply reply{.bytes = std::exchange(points, {})};
    reply.facts.Add("now", ToSeconds(player.GetVerdict().now)).Add("isDone", isDone);
    return reply;
}

}  // namespace tactus::detail
