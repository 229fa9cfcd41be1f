#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <tactus/input/event.hpp>

namespace tactus::detail {

/// A control that a game has declared.
struct ControlRange {
    [[nodiscard]] double Clamp(double value) const { return std::clamp(value, least, most); }
    [[nodiscard]] double Rest() const { return Clamp(0); }

    std::string name;
    double least = 0;
    double most = 0;
};

/// Throws InputError, which lists the names, if there is none of this one.
const ControlRange& FindControl(const std::vector<ControlRange>& declared, std::string_view name);
/// The same check, if the event sets a control.
inline void ExpectKnownControl(const std::vector<ControlRange>& declared, const Event& event) {
    if (event.kind == Event::Kind::Control) FindControl(declared, event.name);
}

struct SetControl {
    std::string name;
    int player = 1;
    double value = 0;
};
BOOST_DESCRIBE_STRUCT(SetControl, (), (name, player, value))

/// Where each player's controls stand.
class Controls {
public:
    explicit Controls(const std::vector<ControlRange>& declared) : declared(&declared) {}

    /// Call with each event as it arrives.
    void Track(const Event& event);
    void Clear() { values.clear(); }
    /// For anyPlayer, the one that is furthest from rest. One that is hidden is at rest.
    [[nodiscard]] double ValueOf(std::string_view name, int player, bool isHidden) const;

    /// Those that have been set, by name and then by player.
    [[nodiscard]] const std::vector<SetControl>& State() const { return values; }
    /// `read` is given them to overwrite in place. Throws FormatError.
    template <class Read>
    void Load(Read read) {
        read(values);
        ExpectOrder();
    }

private:
    void ExpectOrder() const;
    /// Adds it if it has not been set.
    SetControl& PlaceOf(const std::string& name, int player);

    const std::vector<ControlRange>* declared;
    std::vector<SetControl> values;
};

}  // namespace tactus::detail
