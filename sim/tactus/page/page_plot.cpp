#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <tactus/page/page_plot.hpp>

namespace tactus::detail {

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
