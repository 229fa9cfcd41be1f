#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <nanobind/nanobind.h>

#include <tactus/core/error.hpp>
#include <tactus/state/value.hpp>

namespace tactus {
class Game;
}

// The native half of a game's package. The Python half checks the types of arguments, and has the docstrings.
namespace tactus::python {

namespace nb = nanobind;

void Bind(nb::module_& module, const char* package);

const Game& TheGame();

void BindErrors(nb::module_& module, const char* package);
void BindSimulation(nb::module_& module);
void BindReplay(nb::module_& module);
void BindEnvironments(nb::module_& module);
void BindAgents(nb::module_& module);

/// Reads the action of one environment, or those of so many `rows`. With controls and keys it is a dict of the two.
/// Throws TypeError or ValueError.
void ReadActions(nb::handle given, std::optional<std::size_t> rows, std::size_t controls, std::span<double> actions);

/// Bytes that are not UTF-8 become lone surrogates, as in Python's file names.
nb::object ToText(std::string_view text);
nb::object ToPath(const std::string& path);
inline std::string ToString(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

inline nb::bytes ToBytes(const std::string& bytes) { return nb::bytes{bytes.data(), bytes.size()}; }

/// Call before anything that uses a NumPy array.
void ImportNumpy();
/// What NumPy makes of an object, with its elements one after another and in this CPU's byte order.
struct GivenArray {
    explicit GivenArray(nb::handle object);

    nb::object array;
    /// Nothing unless it holds real numbers.
    std::optional<detail::NumberType> type;
    std::span<const std::intptr_t> shape;
    const char* data = nullptr;
};

/// An array that owns its memory, which is yet to be filled.
struct NewArray {
    NewArray(detail::NumberType type, std::span<const std::size_t> shape);

    nb::object array;
    void* data = nullptr;
};

template <class Number>
nb::object CopyToArray(detail::NumberType type, std::span<const Number> numbers,
                       std::initializer_list<std::size_t> shape) {
    NewArray made{type, shape};
    if (!numbers.empty()) std::memcpy(made.data, numbers.data(), numbers.size_bytes());
    return std::move(made.array);
}

/// Becomes the package's SimulationError. An InputError becomes a ValueError, and any other Error a RuntimeError.
struct SceneFailure : Error {
    /// `recording` is empty if there is none.
    SceneFailure(const std::string& message, std::optional<std::size_t> environment, std::uint64_t seed,
                 const std::string& recording);

    std::optional<std::size_t> environment;
    std::uint64_t seed;
    std::string recording;
};

/// Throws what Python should see of the SimulationError that is being handled, which came from a scene with this seed.
[[noreturn]] void RethrowFromScene(std::uint64_t seed, const std::string& recording = {});
/// As RethrowFromScene, for the first load: there a refused parameter or asset counts as a wrong argument.
[[noreturn]] void RethrowFromLoad(std::uint64_t seed);

/// Marks an object as in use for the length of a call, during which other threads may run. It needs the GIL.
class InUse {
public:
    explicit InUse(bool& inUse) : inUse(inUse) {
        if (std::exchange(inUse, true))
            throw Error("another call is still running on this object; each thread needs one of its own");
    }
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse() { inUse = false; }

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
        // Most calls from Python ask once, and are too short to be worth reading the clock.
        if (!std::exchange(wasAsked, true)) return false;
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
    bool wasAsked = false;
    bool haveCome = false;
};

}  // namespace tactus::python
