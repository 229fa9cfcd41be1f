#include <limits>
#include <set>

#include <fmt/format.h>

#include <tactus/analysis/examine.hpp>
#include <tactus/analysis/probes.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>
#include <tactus/pacing/frame_loop.hpp>
#include <tactus/process/thread_pool.hpp>

namespace tactus::detail {

std::string FindNan(const StateImage& image) {
    // Every NaN is stored as one of these, so a part without their bytes need not be decoded.
    const std::string asDouble = ToBytes(std::numeric_limits<double>::quiet_NaN());
    const std::string asFloat = ToBytes(std::numeric_limits<float>::quiet_NaN());
    for (const PartView& part : image.Parts()) {
        const auto has = [&](const std::string& bytes) { return part.bytes.find(bytes) != std::string_view::npos; };
        if (part.kind->key.empty() || !(has(asDouble) || has(asFloat))) continue;
        std::string found;
        ForEachScalar(image.Decode(part), "", [&](const std::string& path, const Value& scalar) {
            if (found.empty() && ToText(scalar) == "nan") found = part.Name() + ": " + Printable(path);
        });
        if (!found.empty()) return found;
    }
    return {};
}

StepWatcher::StepWatcher(SceneManager& manager, std::function<bool()> look)
    : manager(manager), look(std::move(look)), lookedAt(manager.Now()) {
    manager.Attach(*this);
}

std::chrono::nanoseconds StepWatcher::NextSample() const {
    if (!look) return std::chrono::nanoseconds::max();
    return manager.Now() > lookedAt ? manager.Now() : SimulationOf(manager).GetTimeline().NextStep();
}

void StepWatcher::OnSample() {
    lookedAt = manager.Now();
    if (!look()) look = nullptr;
}

namespace {

using LoopWay = Loops::Way;
using LoopSites = std::set<std::string>;

class LoopExamination {
public:
    LoopExamination(Game given, const Scenario& scenario, ChildLink& link)
        : game(std::move(given)), scenario(scenario), link(link) {
        game.UseWorkers(&pool);
    }

    LoopSites FindSites() {
        LoopSites sites;
        SceneManager manager = Open([&](const CallSite& site) { return sites.insert(NameOf(site)), LoopWay::InPlace; });
        RunFrames(manager, scenario, link, [](const PlannedFrame& /*frame*/) { return true; });
        return sites;
    }

    /// Runs those loops in that way, beside a run that has every loop in place. A finding has only the fields as
    /// `what`.
    std::optional<Finding> Compare(const LoopSites& sites, LoopWay way) {
        SceneManager plain = Open([](const CallSite& /*site*/) { return LoopWay::InPlace; });
        std::string fields;
        try {
            SceneManager other =
                Open([&](const CallSite& site) { return sites.contains(NameOf(site)) ? way : LoopWay::InPlace; });
            if (other.Hash() == plain.Hash()) {
                RunFrames(plain, scenario, link, [&](const PlannedFrame& frame) {
                    link.Do("", [&] { RunPlannedFrame(other, scenario.events, frame); });
                    return other.Hash() == plain.Hash();
                });
            }
            if (other.Hash() == plain.Hash()) return std::nullopt;
            fields = NameDifferences(plain, other, "in order", "out of order");
        } catch (const SimulationError& error) {
            fields = fmt::format("\n{}", error.what());
        }
        return FindingAt(plain, Finding::Kind::RunsDiffer, fields,
                         "An index must not write what another reads or writes. Write each result to a place of its "
                         "own, add up with ParallelSum, and take random numbers from the body's Rng.");
    }

private:
    SceneManager Open(std::function<LoopWay(const CallSite&)> choose) {
        SceneManager manager{game, scenario.header.settings};
        SimulationOf(manager).loops.SetChooser(std::move(choose));
        link.Do("in Start", [&] { scenario.Open(manager); });
        return manager;
    }

    ThreadPool pool{3};
    Game game;
    const Scenario& scenario;
    ChildLink& link;
};

}  // namespace

std::vector<Finding> ExamineLoops(const Game& game, const Scenario& scenario, ChildLink& link) {
    LoopExamination examination{game, scenario, link};
    LoopSites suspects = examination.FindSites();
    if (suspects.empty()) return {};
    for (const LoopWay way : {LoopWay::Backwards, LoopWay::OnWorkers}) {
        std::optional<Finding> finding = examination.Compare(suspects, way);
        if (!finding) continue;
        // Runs that differ anyway have another cause, which a later way names.
        if (examination.Compare({}, way)) return {};
        for (const std::string& site : LoopSites{suspects}) {
            if (const std::optional<Finding> alone = examination.Compare({site}, way)) {
                finding = alone;
                suspects = {site};
                break;
            }
        }
        finding->what.insert(0, fmt::format("the parallel loop at {} gives another result when it is run {}",
                                            Join({suspects.begin(), suspects.end()}, " or "),
                                            way == LoopWay::Backwards ? "backwards" : "on several threads"));
        return {*finding};
    }
    return {};
}

}  // namespace tactus::detail
