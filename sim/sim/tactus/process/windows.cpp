#ifdef _WIN32

#include <cstdlib>
#include <span>

#include <tactus/process/windows.hpp>

// It needs windows.h before it.
#include <shellapi.h>

namespace tactus::detail {
namespace {

std::wstring ToUtf16(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    wide.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                                             wide.data(), static_cast<int>(wide.size()))));
    return wide;
}

std::string ToUtf8(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    text.resize(
        static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                                     text.data(), static_cast<int>(text.size()), nullptr, nullptr)));
    return text;
}

}  // namespace

bool IsConsole(HANDLE device) {
    DWORD mode = 0;
    return GetConsoleMode(device, &mode) != 0;
}

void WriteText(HANDLE device, std::string_view text) {
    if (text.empty()) return;
    DWORD written = 0;
    if (IsConsole(device)) {
        const std::wstring wide = ToUtf16(text);
        WriteConsoleW(device, wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr);
    } else {
        WriteFile(device, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
    }
}

std::vector<std::string> ArgumentsInUtf8(int argc, const char* const* argv) {
    std::vector<std::string> words{argv, argv + argc};
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    // MinGW's main gets copies, and the C library may have expanded a pattern.
    const bool areOwn =
        __argv != nullptr && count == argc && words == std::vector<std::string>{__argv, __argv + __argc};
    for (std::size_t index = 0; areOwn && index < words.size(); ++index) {
        const std::string word = ToUtf8(wide[index]);
        if (word.size() != std::wstring_view{wide[index]}.size()) words[index] = word;
    }
    LocalFree(static_cast<void*>(wide));
    return words;
}

std::streamsize ConsoleStreamBuffer::xsputn(const char* text, std::streamsize length) {
    WriteText(device, {text, static_cast<std::size_t>(length)});
    return length;
}

ConsoleStreamBuffer::int_type ConsoleStreamBuffer::overflow(int_type letter) {
    if (letter != traits_type::eof()) WriteText(device, std::string(1, traits_type::to_char_type(letter)));
    return traits_type::not_eof(letter);
}

}  // namespace tactus::detail

#endif
