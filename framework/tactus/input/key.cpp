#include <algorithm>
#include <array>

#include <tactus/core/text.hpp>
#include <tactus/input/key.hpp>

namespace tactus {
namespace {

struct NamedKey {
    std::string_view name;
    Key key;
};

// A key's first entry is its own name.
// clang-format off
constexpr auto namedKeys = std::to_array<NamedKey>({
    {"space", Key::Space}, {"enter", Key::Enter}, {"escape", Key::Escape}, {"tab", Key::Tab},
    {"backspace", Key::Backspace}, {"up", Key::Up}, {"down", Key::Down}, {"left", Key::Left}, {"right", Key::Right},
    {"home", Key::Home}, {"end", Key::End}, {"pageup", Key::PageUp}, {"pagedown", Key::PageDown},
    {"insert", Key::Insert}, {"delete", Key::Delete}, {"shift", Key::Shift}, {"ctrl", Key::Ctrl}, {"alt", Key::Alt},
    {"apostrophe", Key::Apostrophe}, {"comma", Key::Comma}, {"minus", Key::Minus}, {"period", Key::Period},
    {"slash", Key::Slash}, {"semicolon", Key::Semicolon}, {"equal", Key::Equal}, {"leftbracket", Key::LeftBracket},
    {"backslash", Key::Backslash}, {"rightbracket", Key::RightBracket}, {"grave", Key::Grave},
    {"mouseleft", Key::MouseLeft}, {"mousemiddle", Key::MouseMiddle}, {"mouseright", Key::MouseRight},
    {"esc", Key::Escape}, {"return", Key::Enter}, {"del", Key::Delete}, {"control", Key::Ctrl},
    {"pgup", Key::PageUp}, {"pgdn", Key::PageDown}, {"equals", Key::Equal}, {"plus", Key::Equal}, {"+", Key::Equal},
});
// clang-format on

}  // namespace

std::string KeyName(Key key) {
    if ((key >= Key::A && key <= Key::Z) || (key >= Key::Digit0 && key <= Key::Digit9)) return {static_cast<char>(key)};
    if (key >= Key::F1 && key <= Key::F12) {
        return 'f' + std::to_string(static_cast<int>(key) - static_cast<int>(Key::F1) + 1);
    }
    const auto named = std::ranges::find(namedKeys, key, &NamedKey::key);
    return named == namedKeys.end() ? std::string{} : std::string{named->name};
}

namespace detail {

std::optional<Key> FindKey(std::string_view name) {
    const std::string lower = Lower(name);
    if (const auto named = std::ranges::find(namedKeys, lower, &NamedKey::name); named != namedKeys.end()) {
        return named->key;
    }
    if (lower.size() == 1 && lower[0] > ' ' && lower[0] <= '~' && !KeyName(static_cast<Key>(lower[0])).empty()) {
        return static_cast<Key>(lower[0]);
    }
    const auto number = lower.starts_with('f') ? ParseInteger<int>(std::string_view{lower}.substr(1)) : std::nullopt;
    if (number && *number >= 1 && *number <= 12) return static_cast<Key>(static_cast<int>(Key::F1) + *number - 1);
    return std::nullopt;
}

std::vector<std::string> KeyNames() {
    std::vector<std::string> names{"a to z", "0 to 9", "f1 to f12"};
    for (const auto& [name, key] : namedKeys) {
        if (KeyName(key) == name) names.emplace_back(name);
    }
    return names;
}

}  // namespace detail
}  // namespace tactus
