#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tactus::detail {

/// A file's name, which on Windows is taken for UTF-8. There a path made straight from a string may be in a code page.
inline std::filesystem::path NativePath(std::string_view name) {
#ifdef _WIN32
    return std::u8string{name.begin(), name.end()};
#else
    return name;
#endif
}

}  // namespace tactus::detail
