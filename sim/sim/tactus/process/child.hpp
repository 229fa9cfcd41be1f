#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <tactus/core/limits.hpp>
#include <tactus/scene/scene_manager.hpp>

// Runs a game's code where a crash can be survived. Windows has no fork, so there it runs in this process.
namespace tactus::detail {

/// The frame that a simulation was about to run. It has no pointers, since it passes between processes.
struct RunPosition {
    /// From 1; 0 until the first frame.
    std::uint64_t frame = 0;
    /// The next tick of the scene's clock.
    std::uint64_t tick = 0;
    std::chrono::nanoseconds start{};
    std::chrono::nanoseconds end{};
    std::array<char, limits::nameBytes + 1> scene{};

    /// What it was about to do in that frame; empty for running it. "in Render".
    std::array<char, 32> doing{};

    void Mark(const SceneManager& manager, std::uint64_t nextFrame, std::chrono::nanoseconds frameEnd);
};

/// What the work can leave for the parent before it ends.
struct ChildLink {
    /// Runs one call of the game, with a fresh timeout. If the child dies in the call, the report names `what`.
    template <class Call>
    void Do(std::string_view what, Call call) const {
        position.doing[what.copy(position.doing.data(), position.doing.size() - 1)] = '\0';
        ++calls;
        call();
        position.doing[0] = '\0';
        ++calls;
    }

    RunPosition& position;
    std::atomic<std::uint64_t>& calls;
    std::function<void(std::string_view bytes)> send;
};

struct ChildOptions {
    /// Discard what the work prints.
    bool quiet = false;
    /// The child is killed as hung once it has begun or ended no call for this long.
    std::chrono::nanoseconds patience = limits::checkPatience;
    /// Called in the parent several times a second while it waits.
    std::function<void()> whileWaiting{};
};

/// Zeroed memory that this process shares with the children that it starts from now on.
std::shared_ptr<void> MapSharedMemory(std::size_t bytes);

struct ChildResult {
    /// What the work returned, if it did.
    std::string answer;
    /// How the child ended if the work did not return: "crashed with SIGSEGV".
    std::string death;
    /// What a failed assertion or an uncaught exception printed as it died; empty if there was neither.
    std::string finalMessage;
    std::string sent;
    RunPosition position;
};

/// The child ends with this process. An exception from the work is thrown here as an InputError if it was one, and
/// otherwise as an Error.
ChildResult RunInChild(const std::function<std::string(ChildLink&)>& work, const ChildOptions& options = {});

}  // namespace tactus::detail
