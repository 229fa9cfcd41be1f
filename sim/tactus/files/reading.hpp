#pragma once

#include <fstream>
#include <string>

// All of these throw InputError, with the path and the system's reason.

namespace tactus::detail {

std::ifstream OpenToRead(const std::string& path);
/// Refuses a file past the limit on size.
std::string ReadWhole(const std::string& path);
/// True if writing to one path would change what is read from the other.
bool IsSameFile(const std::string& left, const std::string& right);

/// `verb` is "read" or "write", and `error` a value of errno.
[[noreturn]] void RefuseFile(const char* verb, const std::string& path, int error);

}  // namespace tactus::detail
