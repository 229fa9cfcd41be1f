#pragma once

#include <cstdint>
#include <exception>
#include <string>

#include <tactus/core/error.hpp>

namespace tactus {

/// An exception from a callback, with where it happened. The original is nested in it.
class SimulationError : public Error, public std::nested_exception {
public:
    struct Place {
        std::string scene;
        /// "FixedUpdate", "Start" and so on.
        std::string callback;
        /// The clock that was stepping, or else the scene's own.
        std::string clock;
        std::uint64_t tick = 0;
        /// "object 3 (enemy)"; empty if it was the scene itself.
        std::string object{};
        /// "Enter of the state Chase"; empty unless a state's callback was running.
        std::string state{};
    };

    /// Made while the original is being handled.
    explicit SimulationError(Place place);

    [[nodiscard]] const Place& Where() const { return place; }

private:
    Place place;
};

namespace detail {

/// What the exception says, whatever its type.
std::string MessageOf(const std::exception_ptr& exception);
/// The exception that a SimulationError came of; any other is its own cause.
std::exception_ptr CauseOf(const std::exception_ptr& exception);
/// True if the cause is an InputError: a scene that refuses a parameter or an asset has had bad input, and has not
/// failed.
bool IsBadInput(const std::exception_ptr& exception);
/// What to tell the user: for bad input, without the place in the scene that noticed it.
std::string DescribeFailure(const std::exception_ptr& exception);

}  // namespace detail
}  // namespace tactus
