#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include <tactus/core/error.hpp>

#include "module.hpp"

namespace tactus::python {

/// Marks an object as in use for the length of a call, during which other threads may run. It needs the GIL.
class Using {
public:
    explicit Using(bool& inUse) : inUse(inUse) {
        if (std::exchange(inUse, true))
            throw Error("another call is still running on this object; each thread needs one of its own");
    }
    Using(const Using&) = delete;
    Using& operator=(const Using&) = delete;
    ~Using() { inUse = false; }

private:
    bool& inUse;
};

/// Lets Python's signal handlers run during a call that has released the GIL.
class Interrupts {
public:
    /// True once a handler has raised. Only the thread that Python called may ask.
    bool HaveCome() {
        // Taking the GIL can mean a wait for another thread.
        constexpr std::chrono::milliseconds interval{50};
        const auto now = std::chrono::steady_clock::now();
        if (!checkedAt) checkedAt = now;
        if (haveCome || now - *checkedAt < interval) return haveCome;
        const nb::gil_scoped_acquire gil;
        haveCome = PyErr_CheckSignals() != 0;
        checkedAt = std::chrono::steady_clock::now();
        return haveCome;
    }

    /// With the GIL: throws what the handler raised, if one has.
    void Pass() const {
        if (haveCome) throw nb::python_error{};
    }

private:
    std::optional<std::chrono::steady_clock::time_point> checkedAt;
    bool haveCome = false;
};

}  // namespace tactus::python
