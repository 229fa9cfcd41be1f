#pragma once

#ifdef _WIN32

#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

// clang-format off
// Winsock comes first, or windows.h would bring in an older one that Asio refuses.
#include <winsock2.h>
#include <windows.h>
#include <mmsystem.h>
// clang-format on

// tactus has a function of this name.
#undef ReplaceFile

// Windows keeps text in UTF-16, and gives a program bytes in a code page that may have no Korean. tactus's are UTF-8.

namespace tactus::detail {

bool IsConsole(HANDLE device);

/// A console gets the characters, and a file or a pipe the bytes.
void WriteText(HANDLE device, std::string_view text);

/// The arguments in UTF-8 if they are the program's own, and otherwise as they are.
std::vector<std::string> ArgumentsInUtf8(int argc, const char* const* argv);

/// For a stream that prints on a console. Each piece that it is given must be whole characters.
class ConsoleStreamBuffer final : public std::streambuf {
public:
    explicit ConsoleStreamBuffer(HANDLE device) : device(device) {}

private:
    std::streamsize xsputn(const char* text, std::streamsize length) override;
    int_type overflow(int_type letter) override;

    HANDLE device;
};

}  // namespace tactus::detail

#endif
