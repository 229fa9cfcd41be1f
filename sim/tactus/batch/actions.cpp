#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <tactus/batch/actions.hpp>
#include <tactus/core/text.hpp>

namespace tactus::detail {

Actions::Actions(const Game& game, const BatchOptions& options) : keySets(options.keys) {
    if (options.controls.empty() == options.keys.empty())
        throw InputError("give either controls or keys, to say what an action is");
    for (const std::string& name : options.controls) {
        if (std::ranges::count(options.controls, name) > 1)
            throw InputError(fmt::format("the control {} is given twice", Excerpt(name)));
        atRest.push_back(controls.emplace_back(FindControl(game.Controls(), name)).Rest());
    }
    if (keySets.empty()) return;
    for (std::vector<Key>& keys : keySets) {
        std::ranges::sort(keys);
        keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
        if (std::ranges::any_of(keys, [](Key key) { return KeyName(key).empty(); }))
            throw InputError("an action holds a key that does not exist");
    }
    atRest.push_back(static_cast<double>(keySets.size()));
    keySets.emplace_back();
}

void Actions::Expect(std::span<const double> actions, std::size_t environments) const {
    if (actions.size() != environments * Size()) {
        throw InputError(fmt::format("the actions must be {} numbers, {} for each environment, and not {}",
                                     environments * Size(), Size(), actions.size()));
    }
    const double choices = atRest[0];
    const auto isNan = [](double value) { return std::isnan(value); };
    const auto isNoChoice = [&](double value) {
        return !(value >= 0 && value < choices) || value != static_cast<double>(static_cast<std::int64_t>(value));
    };
    const auto bad = keySets.empty() ? std::ranges::find_if(actions, isNan) : std::ranges::find_if(actions, isNoChoice);
    if (bad == actions.end()) return;
    const auto place = static_cast<std::size_t>(bad - actions.begin());
    const std::string whose =
        environments > 1 ? fmt::format("the action of environment {}", place / Size()) : "the action";
    throw InputError(keySets.empty()
                         ? fmt::format("{} has NaN for the control {}", whose, Quote(controls[place % Size()].name))
                         : fmt::format("{} must be a whole number from 0 to {}, not {}", whose, choices - 1, *bad));
}

void Actions::Feed(SceneManager& manager, double* inForce, const double* next) const {
    if (!keySets.empty()) return FeedKeys(manager, std::exchange(*inForce, *next), *next);
    for (std::size_t index = 0; index < controls.size(); ++index) {
        const double value = controls[index].Clamp(next[index]);
        if (std::exchange(inForce[index], value) != value) manager.Feed(Event::Control(controls[index].name, value));
    }
}

void Actions::FeedKeys(SceneManager& manager, double from, double to) const {
    const std::vector<Key>& held = keySets[static_cast<std::size_t>(from)];
    const std::vector<Key>& wanted = keySets[static_cast<std::size_t>(to)];
    if (&held == &wanted) return;
    for (const Key key : held) {
        if (!std::ranges::binary_search(wanted, key)) manager.Feed(Event::Release(key));
    }
    for (const Key key : wanted) {
        if (!std::ranges::binary_search(held, key)) manager.Feed(Event::Press(key));
    }
}

}  // namespace tactus::detail
