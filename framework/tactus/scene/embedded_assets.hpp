#pragma once

#include <span>
#include <string_view>

namespace tactus::detail {

struct EmbeddedAsset {
    std::string_view name, file, content;
};

/// The assets that every Game begins with. The library's own function gives none; `tactus_add_game` links another.
std::span<const EmbeddedAsset> EmbeddedAssets();

}  // namespace tactus::detail
