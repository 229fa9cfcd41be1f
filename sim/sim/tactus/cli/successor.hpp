#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tuple>

// Replaces this process by a new build of its program, and hands that a message. It works only on Linux.
namespace tactus::detail {

/// Differs whenever a file has been written, replaced, or given other permissions.
using FileStamp = std::tuple<std::uint64_t, std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;
/// Nothing if there is no such file.
std::optional<FileStamp> StampOf(const std::string& path);

/// A path of the file that is running, even if its own name now belongs to another.
inline const std::string runningProgram = "/proc/self/exe";

/// The name under which this program was started. Throws InputError if it cannot be replaced.
std::string PathOfProgram();

/// Runs the program with the message, in a child process, to see whether it passes its trial. If so, gives a
/// function that starts that very file in place of this process. Gives an empty one if the file is still being written.
/// Otherwise throws Error, which says what became of the child.
std::function<void()> TrySuccessor(const std::string& path, const std::string& message,
                                   std::chrono::nanoseconds patience);

struct Inheritance {
    std::string message;
    bool isTrial = false;
};

/// Nothing unless TrySuccessor, or its function, has started this program.
std::optional<Inheritance> TakeInheritance();
/// Ends a trial: as passed, unless a fault is given.
[[noreturn]] void EndTrial(const std::string& fault);

}  // namespace tactus::detail
