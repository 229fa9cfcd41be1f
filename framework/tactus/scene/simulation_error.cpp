#include <fmt/format.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/simulation_error.hpp>

namespace tactus {

SimulationError::SimulationError(Place place)
    : Error(fmt::format("scene {} failed in {}{}{}, at tick {} of {}: {}", detail::Quote(place.scene), place.callback,
                        place.object.empty() ? "" : " of " + place.object,
                        place.state.empty() ? "" : ", in " + place.state, place.tick, place.clock,
                        detail::MessageOf(std::current_exception()))),
      place(std::move(place)) {}

std::string detail::MessageOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "an exception that is not a std::exception";
    }
}

std::exception_ptr detail::CauseOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const SimulationError& error) {
        return error.nested_ptr();
    } catch (...) {
        return exception;
    }
}

bool detail::IsBadInput(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(CauseOf(exception));
    } catch (const InputError&) {
        return true;
    } catch (...) {
        return false;
    }
}

std::string detail::DescribeFailure(const std::exception_ptr& exception) {
    return MessageOf(IsBadInput(exception) ? CauseOf(exception) : exception);
}

}  // namespace tactus
