#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/page/page_check.hpp>

namespace tactus::detail {
namespace {

struct VerdictWords {
    const char* kind;
    std::string headline;
    std::string summary;
};

VerdictWords WordsFor(const Verdict& verdict) {
    const std::string place = fmt::format("frame {}, at {}", verdict.frame, FormatDuration(verdict.now));
    switch (verdict.kind) {
        case Verdict::Kind::Same:
            return {"same", "Verified", fmt::format("All {} frames are the same, bit for bit.", verdict.frame)};
        case Verdict::Kind::Differs:
            return {"differs", "Differs",
                    fmt::format("It first differs in {}, in scene {}.", place, Quote(verdict.scene))};
        case Verdict::Kind::Failed: return {"failed", "The game fails", fmt::format("It fails in {}.", place)};
        case Verdict::Kind::Damaged: break;
    }
    const bool isCutShort = verdict.notes.back().starts_with("the recording is cut short");
    return {"damaged", isCutShort ? "Cut short" : "Damaged", fmt::format("It is good up to {}.", place)};
}

Value DescribeVerdict(Player& player) {
    const Verdict& verdict = player.GetVerdict();
    Value fields = Value::List();
    for (const FieldDifference& field : verdict.fields)
        fields.Append(DescribeDifference(field, "recorded", "replayed"));
    Value notes = Value::List();
    for (const std::string& note : verdict.notes) notes.Append(Printable(note));
    for (const std::string& note : SimulationOf(player.Manager()).snapshots.Undeclared()) notes.Append(Printable(note));

    const VerdictWords words = WordsFor(verdict);
    Value facts = Value::Object();
    facts.Add("kind", words.kind).Add("headline", words.headline).Add("summary", words.summary);
    facts.Add("fieldsAt", FormatDuration(verdict.fieldsAt)).Add("fields", std::move(fields));
    facts.Add("notes", std::move(notes));
    return facts;
}

}  // namespace

PageReply ContinueCheck(Player& player, const PageClock& clock) {
    // Reading a browser's clock costs a good part of a light frame.
    constexpr int framesBetweenReadings = 16;
    for (const auto until = clock() + pageSlice; player.NextEnd() && clock() < until;) {
        for (int frame = 0; frame < framesBetweenReadings; ++frame) player.Step();
    }
    PageReply reply;
    reply.facts.Add("now", ToSeconds(player.GetVerdict().now));
    if (!player.NextEnd()) reply.facts.Add("verdict", DescribeVerdict(player));
    return reply;
}

}  // namespace tactus::detail
