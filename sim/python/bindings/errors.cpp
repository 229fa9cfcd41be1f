#include "errors.hpp"

#include <nanobind/stl/optional.h>

#include <tactus/core/text.hpp>
#include <tactus/scene/simulation_error.hpp>

#include "objects.hpp"

namespace tactus::python {
namespace {

nb::object MakeException(nb::handle type, std::string_view message) {
    return type(
        nb::steal(PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "backslashreplace")));
}

void Raise(const nb::object& exception) { PyErr_SetObject(exception.type().ptr(), exception.ptr()); }

void Translate(const std::exception_ptr& thrown, void* failureType) {
    try {
        std::rethrow_exception(thrown);
    } catch (const SceneFailure& failure) {
        const nb::object exception = MakeException(static_cast<PyObject*>(failureType), failure.what());
        exception.attr("environment") = failure.environment;
        exception.attr("seed") = failure.seed;
        exception.attr("recording") = failure.recording.empty() ? nb::none() : ToPath(failure.recording);
        Raise(exception);
    } catch (const Error& error) {
        Raise(MakeException(detail::IsBadInput(thrown) ? PyExc_ValueError : PyExc_RuntimeError, error.what()));
    }
}

}  // namespace

SceneFailure::SceneFailure(const std::string& message, std::optional<std::size_t> environment, std::uint64_t seed,
                           const std::string& recording)
    : Error(recording.empty() ? message : message + "; it is recorded in " + detail::Quote(recording)),
      environment(environment),
      seed(seed),
      recording(recording) {}

void RethrowFromScene(std::uint64_t seed, const std::string& recording) {
    throw SceneFailure{"seed " + std::to_string(seed) + ": " + detail::MessageOf(std::current_exception()),
                       std::nullopt, seed, recording};
}

void RethrowFromLoad(std::uint64_t seed) {
    const std::exception_ptr thrown = std::current_exception();
    if (detail::IsBadInput(thrown)) throw InputError(detail::DescribeFailure(thrown));
    RethrowFromScene(seed);
}

void BindErrors(nb::module_& module, const char* package) {
    constexpr const char* doc =
        "A scene has thrown. `seed` runs it again; `environment` is its index, and `recording` the path of its "
        "recording, or None. From the step of a vector, `results` is what that step would have returned.";
    const nb::object type = nb::steal(PyErr_NewExceptionWithDoc((std::string{package} + ".SimulationError").c_str(),
                                                                doc, PyExc_RuntimeError, nullptr));
    for (const char* name : {"environment", "seed", "recording", "results"}) type.attr(name) = nb::none();
    module.attr("SimulationError") = type;
    nb::register_exception_translator(Translate, type.inc_ref().ptr());
}

}  // namespace tactus::python
