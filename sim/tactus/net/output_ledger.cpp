#include <tactus/net/output_ledger.hpp>

namespace tactus::detail {

void OutputLedger::Predict(const std::string& name, const std::string& value, Time at) {
    if (!IsHeard(at)) return;
    auto& [kind, open] = *unsettled.try_emplace({name, value}).first;
    CancelBefore(kind, open, open.foreseen, at - window);
    if (open.foreseen == open.instants.size()) {
        open.instants.emplace_back();
        news.push_back({name, value, SceneOutput::Status::Predicted, false});
    }
    open.instants[open.foreseen++] = at;
}

void OutputLedger::Confirm(const std::string& name, const std::string& value, Time at) {
    if (!IsHeard(at)) return;
    const auto found = unsettled.try_emplace({name, value}).first;
    Open& open = found->second;
    CancelBefore(found->first, open, 0, at - window);
    const bool wasPredicted = !open.instants.empty() && open.instants.front() <= at + window;
    news.push_back({name, value, SceneOutput::Status::Confirmed, wasPredicted});
    if (wasPredicted) open.instants.pop_front();
    if (wasPredicted && open.foreseen > 0) --open.foreseen;
    if (open.instants.empty()) unsettled.erase(found);
}

void OutputLedger::Rewind() {
    for (auto& [kind, open] : unsettled) open.foreseen = 0;
}

void OutputLedger::CancelBefore(const Kind& kind, Open& open, std::size_t first, Time instant) {
    while (first < open.instants.size() && open.instants[first] < instant) {
        open.instants.erase(open.instants.begin() + static_cast<std::ptrdiff_t>(first));
        if (first < open.foreseen) --open.foreseen;
        news.push_back({kind.first, kind.second, SceneOutput::Status::Cancelled, true});
    }
}

void OutputLedger::Expire(Time confirmed) {
    for (auto entry = unsettled.begin(); entry != unsettled.end();) {
        CancelBefore(entry->first, entry->second, 0, confirmed - window);
        entry = entry->second.instants.empty() ? unsettled.erase(entry) : std::next(entry);
    }
}

void OutputLedger::CancelAll() { Expire(Time::max()); }

std::optional<SceneOutput> OutputLedger::TakeNews() {
    if (news.empty()) return std::nullopt;
    SceneOutput output = std::move(news.front());
    news.pop_front();
    return output;
}

}  // namespace tactus::detail
