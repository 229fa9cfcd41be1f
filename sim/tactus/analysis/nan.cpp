#include <limits>

#include <tactus/analysis/nan.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/simulation.hpp>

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

}  // namespace tactus::detail
