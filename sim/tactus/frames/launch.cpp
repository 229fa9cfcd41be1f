#include <algorithm>
#include <vector>

#include <tactus/core/text.hpp>
#include <tactus/frames/launch.hpp>

namespace tactus::detail {

void Launch::LoadInto(SceneManager& manager) const {
    manager.LoadScene(scene);
    if (settings.rates.empty()) return;
    std::vector<std::string> names;
    for (const ClockInfo& clock : manager.Clocks()) {
        if (!clock.name.empty()) names.push_back(clock.name);
    }
    for (const auto& [name, rate] : settings.rates) {
        if (std::ranges::find(names, name) == names.end()) throw InputError(UnknownName("clock", name, names));
    }
}

}  // namespace tactus::detail
