#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <tactus/core/text.hpp>
#include <tactus/engine/scene_fields.hpp>

// Each of these takes one step off the front of a field path, or else leaves the path as it is.
namespace tactus::detail {

inline bool TakeText(std::string_view& path, std::string_view text) {
    if (!path.starts_with(text)) return false;
    path.remove_prefix(text.size());
    return true;
}

inline bool TakeEveryIndex(std::string_view& path) { return TakeText(path, "[*]"); }

inline std::optional<std::size_t> TakeIndex(std::string_view& path) {
    if (path.empty()) return std::nullopt;
    const auto index = ParseInteger<std::size_t>(path.substr(1, path.find(']') - 1));
    return index && TakeText(path, '[' + std::to_string(*index) + ']') ? index : std::nullopt;
}

/// Gives the place of the struct's member of that name.
inline std::optional<std::size_t> TakeName(const Type& type, std::string_view& path) {
    const auto found =
        std::ranges::find_if(type.members, [&](const Member& member) { return LeadsTo(member.name, path); });
    if (found == type.members.end()) return std::nullopt;
    path.remove_prefix(found->name.size());
    return found - type.members.begin();
}

}  // namespace tactus::detail
