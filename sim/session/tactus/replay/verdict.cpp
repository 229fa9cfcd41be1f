#include <fmt/format.h>

#include <tactus/core/duration.hpp>
#include <tactus/core/text.hpp>
#include <tactus/replay/verdict.hpp>

namespace tactus {
namespace {

std::string Headline(const Verdict& verdict) {
    const std::string now = detail::FormatDuration(verdict.now);
    if (verdict.kind == Verdict::Kind::Failed) return fmt::format("fails in frame {}, at {}", verdict.frame, now);
    if (verdict.kind != Verdict::Kind::Differs) return fmt::format("the same in {} frames, to {}", verdict.frame, now);
    std::vector<std::string> ticks;
    for (const ClockInfo& clock : verdict.clocks) {
        if (!clock.name.empty()) ticks.push_back(fmt::format("{} {}", detail::Printable(clock.name), clock.ticks));
    }
    return fmt::format("first differs in frame {}{}, at {}, in scene {} (ticks: {})", verdict.frame,
                       verdict.frame == 0 ? " (after Start)" : "", now, detail::Quote(verdict.scene),
                       detail::Join(ticks));
}

}  // namespace

std::string detail::DescribeDifference(const FieldDifference& field, std::string_view left, std::string_view right) {
    return fmt::format("{}{}{}: {} {}, {} {}{}", field.owner, field.path.empty() ? "" : ": ", field.path, field.left,
                       left, field.right, right, field.ulps ? fmt::format(" ({} ulp apart)", *field.ulps) : "");
}

std::string Verdict::ToText() const {
    std::string text = Headline(*this);
    if (!fields.empty()) text += fmt::format("\n  at the keyframe at {}:", detail::FormatDuration(fieldsAt));
    for (const FieldDifference& field : fields)
        text += "\n    " + detail::DescribeDifference(field, "recorded", "replayed");
    for (const std::string& note : notes) text += "\n  " + detail::Printable(note);
    return text;
}

}  // namespace tactus
