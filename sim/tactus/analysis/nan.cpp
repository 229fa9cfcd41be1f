#include <limits>

#include <tactus/analysis/nan.hpp>
#include <tactus/core/text.hpp>
#include <tactus/engine/inspector.hpp>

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

NanWatcher::NanWatcher(SceneManager& manager, std::function<void(const std::string&)> onFirst)
    : manager(manager), onFirst(std::move(onFirst)), lookedAt(manager.Now()) {
    manager.Attach(*this);
}

std::chrono::nanoseconds NanWatcher::NextSample() const {
    if (!onFirst) return std::chrono::nanoseconds::max();
    return manager.Now() > lookedAt ? manager.Now() : Inspector{manager}.NextStep();
}

void NanWatcher::OnSample() {
    lookedAt = manager.Now();
    if (const std::string field = FindNan(Inspector{manager}.Capture()); !field.empty())
        std::exchange(onFirst, {})(field);
}

}  // namespace tactus::detail
