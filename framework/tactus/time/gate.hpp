#pragma once

#include <atomic>
#include <cstdint>

#include <tactus/core/error.hpp>
#include <tactus/time/clock.hpp>

namespace tactus::detail {

/// The running callback, as the time service needs to know it.
struct TimeCaller {
    /// The node that owns the clocks and holds that are made; 0 for the program.
    std::uint64_t node = 0;
    /// In Awake, Start or Stop.
    bool startingOrStopping = false;
    /// A scene that lies under another is being drawn.
    bool drawsCovered = false;
    /// A search wants to hear of every call of Sometimes.
    bool watchesGoals = false;
    /// The running step, so that Dt() in it needs no call. Empty outside one, and under a time service of the game's.
    Clock stepping;
    double step = 0;
};

/// Guards a simulation against changes from outside its own callbacks, which a recording would miss.
class Gate {
public:
    enum class Phase : std::uint8_t {
        Running,
        /// A restore is overwriting the state, so what the destructors of old nodes and tokens ask for is ignored.
        Loading,
        /// A restore is calling Awake, so what that asks of alarms and sequences is ignored.
        Waking
    };
    [[nodiscard]] bool IsLoading() const { return phase == Phase::Loading; }
    [[nodiscard]] bool IsRestoring() const { return phase != Phase::Running; }

    /// Call before any change.
    void Admit() {
        ExpectThread();
        if (inside) return;
        if (recorders > 0) {
            throw Error("a simulation that is being recorded can be changed from outside only by events; use Feed");
        }
        ++outsideChanges;
    }

    /// As Admit, for a change that cannot be refused because it comes from a destructor.
    void Note() noexcept {
        if (inside) return;
        ++outsideChanges;
        breached = breached || recorders > 0;
    }

    /// Catches most, not all, calls from a second thread while the simulation runs: it is a check and not a lock.
    void ExpectThread() const {
        const void* const running = thread.load(std::memory_order_relaxed);
        if (running != nullptr && running != ThisThread()) [[unlikely]]
            RefuseThread();
    }
    /// In place of ExpectThread, for the few calls that a parallel loop may make.
    void ExpectReader() const {
        if (!IsInLoop()) ExpectThread();
    }

    /// Runs `loop` while no thread counts as the simulation's own. False if it called NoteChangeInLoop.
    template <class Loop>
    bool RunLoop(Loop loop) noexcept {
        const void* const running = thread.load(std::memory_order_relaxed);
        thread.store(this, std::memory_order_relaxed);
        changedInLoop.store(false, std::memory_order_relaxed);
        loop();
        thread.store(running, std::memory_order_relaxed);
        return !changedInLoop.load(std::memory_order_relaxed);
    }
    [[nodiscard]] bool IsInLoop() const { return thread.load(std::memory_order_relaxed) == this; }
    /// Flags a forbidden change inside a parallel loop, where the caller cannot throw.
    void NoteChangeInLoop() noexcept { changedInLoop.store(true, std::memory_order_relaxed); }
    void SetRunning(bool running) { thread.store(running ? ThisThread() : nullptr, std::memory_order_relaxed); }

    Phase phase = Phase::Running;
    /// A callback that may change the state is running.
    bool inside = false;
    /// A change that could not be refused has come from outside while the simulation was being recorded.
    bool breached = false;
    /// How many recorders are attached.
    int recorders = 0;
    std::uint64_t outsideChanges = 0;

private:
    static const void* ThisThread() {
        static thread_local const char marker = 0;
        return &marker;
    }
    [[noreturn]] void RefuseThread() const;

    std::atomic<const void*> thread = nullptr;
    std::atomic<bool> changedInLoop = false;
};

}  // namespace tactus::detail
