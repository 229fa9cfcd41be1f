#include <cmath>
#include <utility>

#include <tactus/core/text.hpp>
#include <tactus/input/controls.hpp>
#include <tactus/input/input_reader.hpp>
#include <tactus/state/bytes.hpp>

namespace tactus::detail {
namespace {

using ControlKey = std::pair<std::string_view, int>;

ControlKey KeyOfControl(const SetControl& control) { return {control.name, control.player}; }

}  // namespace

const ControlRange& FindControl(const std::vector<ControlRange>& declared, std::string_view name) {
    const auto found = std::ranges::find(declared, name, &ControlRange::name);
    if (found != declared.end()) return *found;
    std::vector<std::string> names(declared.size());
    std::ranges::transform(declared, names.begin(), &ControlRange::name);
    throw InputError(UnknownName("control", name, names));
}

void ExpectKnownControl(const std::vector<ControlRange>& declared, const Event& event) {
    if (event.kind == Event::Kind::Control) FindControl(declared, event.name);
}

void Controls::Track(const Event& event) {
    if (LosesKeys(event))
        std::erase_if(values, [&](const SetControl& control) { return control.player == event.player; });
    if (event.kind != Event::Kind::Control) return;
    const ControlKey key{event.name, event.player};
    auto place = std::ranges::lower_bound(values, key, {}, KeyOfControl);
    if (place == values.end() || KeyOfControl(*place) != key) place = values.insert(place, {event.name, event.player});
    place->value = FindControl(*declared, event.name).Clamp(event.Value());
}

double Controls::ValueOf(std::string_view name, int player, bool isHidden) const {
    const ControlRange& range = FindControl(*declared, name);
    double value = range.Rest();
    if (isHidden) return value;
    for (auto place = std::ranges::lower_bound(values, ControlKey{name, player}, {}, KeyOfControl);
         place != values.end() && place->name == name && (player == anyPlayer || place->player == player); ++place) {
        // The range may have changed since a snapshot was saved.
        const double own = range.Clamp(place->value);
        if (std::abs(own) > std::abs(value)) value = own;
    }
    return value;
}

void Controls::ExpectOrder() const {
    const auto isNan = [](const SetControl& control) { return std::isnan(control.value); };
    if (!std::ranges::is_sorted(values, {}, KeyOfControl) || std::ranges::any_of(values, isNan))
        throw FormatError("its controls do not fit together");
}

}  // namespace tactus::detail
