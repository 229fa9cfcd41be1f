#include <tactus/scene/embedded_assets.hpp>

// This is alone in its object file, so that the linker takes it from the library only if the program has no such
// function of its own.
std::span<const tactus::detail::EmbeddedAsset> tactus::detail::EmbeddedAssets() { return {}; }
