#include <tactus/terminal/input_decoder.hpp>
#include <tactus/terminal/reports.hpp>

namespace tactus::detail {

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
