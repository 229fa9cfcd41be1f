#include <algorithm>
#include <array>
#include <utility>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/page/viewer.hpp>
#include <tactus/replay/decoder.hpp>
#include <tactus/replay/script.hpp>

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
    goal = std::clamp(instant, span.start, span.end);
    soughtFrom.reset();
    note.clear();
}

void PageReplay::SetPaused(bool paused) {
    if (!paused && !player.NextEnd() && !goal) session.Seek(span.start);
    session.SetPaused(paused);
}

void PageReplay::Step(bool isBack) {
    if (goal) SeekOn(clock() + pageSlice);
    if (goal) return;
    session.SetPaused(true);
    isBack ? Seek(player.GetVerdict().now - 1ns) : session.StepOn();
}

void PageReplay::JumpToInput(bool isBack) {
    session.SetPaused(true);
    const std::chrono::nanoseconds now = goal.value_or(player.GetVerdict().now);
    const auto [first, after] = std::ranges::equal_range(outline.inputs, now);
    if (isBack && first != outline.inputs.begin()) Seek(*std::prev(first));
    if (!isBack && after != outline.inputs.end()) Seek(*after);
}

void PageReplay::SeekOn(std::chrono::nanoseconds until) {
    bool wasStopped = false;
    // Reading a browser's clock costs a good part of a light frame.
    constexpr unsigned framesBetweenReadings = 32;
    session.Seek(*goal, [&, frames = 0U]() mutable {
        if (!soughtFrom) soughtFrom = player.GetVerdict().now;
        wasStopped = ++frames % framesBetweenReadings == 0 && clock() >= until;
        return !wasStopped;
    });
    if (note.empty()) note = Printable(session.View().note);
    if (!wasStopped) goal.reset();
}

PageReply PageReplay::Draw() {
    Canvas canvas = CanvasFor(SimulationOf(player.Manager()).ScreenSize());
    try {
        player.Manager().Render(canvas);
    } catch (...) {
        note = Printable(DescribeFailure(std::current_exception()));
    }

    return PictureOf(canvas);
}

PageReply PageReplay::Show() {
    const std::chrono::nanoseconds until = clock() + pageSlice;
    if (goal) SeekOn(until);
    const bool isSeeking = goal.has_value();
    for (auto now = clock(); !isSeeking && session.Advance(now) == 0ns && now < until;) now = clock();

    session.TakeOutputs();

    const Verdict& verdict = player.GetVerdict();
    PageReply reply;
    if (!isSeeking && std::exchange(drawnFrame, verdict.frame) != verdict.frame) reply = Draw();
    if (const auto shown = player.Manager().Now(); shown != verdict.now)
        note = "this frame differs, so the replay has run on to the keyframe at " + FormatDuration(shown);
    reply.facts.Add("now", ToSeconds(verdict.now)).Add("moment", FormatDuration(verdict.now));
    reply.facts.Add("frame", verdict.frame).Add("isPaused", session.View().paused);
    reply.facts.Add("keys", Value::ListOf(session.View().KeysDown())).Add("note", note);
    if (isSeeking)
        reply.facts.Add("sought", ToSeconds(verdict.now - *soughtFrom) / ToSeconds(*goal - *soughtFrom + 1ns));
    return reply;
}

}  // namespace tactus::detail
