#include "module.hpp"

#include <array>
#include <iostream>

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tactus/core/text.hpp>
#include <tactus/main.hpp>
#include <tactus/python.hpp>
#include <tactus/scene/scene_manager.hpp>

namespace tactus::python {
namespace {

using Texts = std::map<std::string, std::string>;

Settings MakeSettings(std::uint64_t seed, const Texts& params, const std::map<std::string, nb::bytes>& assets,
                      const Texts& rates) {
    Settings settings{.seed = seed, .params = {params.begin(), params.end()}};
    for (const auto& [name, content] : assets) settings.assets.emplace(name, ToString(content));
    for (const auto& [clock, rate] : rates) {
        try {
            settings.rates.emplace(clock, detail::ParseRate(rate));
        } catch (const Error& error) {
            throw InputError("the rate of " + detail::Excerpt(clock) + ": " + error.what());
        }
    }
    return settings;
}

int RunMain(const std::vector<nb::bytes>& words) {
    std::vector<const char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), &nb::bytes::c_str);
    const int status = Main(TheGame(), static_cast<int>(argv.size()), argv.data());
    std::cout.flush();
    return status;
}

}  // namespace

const Game& TheGame() {
    // Never destroyed, since Python may still hold simulations when the process ends.
    static const Game* const game = new Game{TactusPythonGame()};
    return *game;
}

void Bind(nb::module_& module, const char* package) {
    nb::set_leak_warnings(false);
    ImportNumpy();
    module.attr("scenes") = nb::tuple{nb::cast(TheGame().SceneKeys())};
    nb::dict controls;
    for (const detail::ControlRange& control : TheGame().Controls())
        controls[ToText(control.name)] = nb::make_tuple(control.least, control.most);
    module.attr("controls") = controls;

    nb::class_<Settings>(module, "Settings").def_static("make", MakeSettings);
    module.def("run_main", RunMain);
    BindErrors(module, package);
    BindSimulation(module);
    BindReplay(module);
    BindEnvironments(module);
    BindAgents(module);
}

}  // namespace tactus::python

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/ndarrayobject.h>

namespace tactus::python {
namespace {

/// In the order of NumberType.
constexpr std::array numpyTypes{NPY_BOOL,   NPY_INT8,   NPY_INT16,  NPY_INT32,   NPY_INT64,  NPY_UINT8,
                                NPY_UINT16, NPY_UINT32, NPY_UINT64, NPY_FLOAT32, NPY_FLOAT64};

PyArrayObject* AsNumpy(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

std::optional<detail::NumberType> NumberTypeOf(const PyArrayObject* array) {
    using enum detail::NumberType;
    if (PyArray_ISBOOL(array)) return Bool;
    if (PyArray_ISFLOAT(array)) return PyArray_TYPE(array) == NPY_FLOAT32 ? Float : Double;
    if (!PyArray_ISINTEGER(array)) return std::nullopt;
    return detail::IntegerType(PyArray_ISSIGNED(array), static_cast<std::size_t>(PyArray_ITEMSIZE(array)));
}

nb::object Checked(PyObject* made) {
    if (made == nullptr) throw nb::python_error{};
    return nb::steal(made);
}

}  // namespace

nb::object ToText(std::string_view text) {
    return Checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

nb::object ToPath(const std::string& path) { return Checked(PyUnicode_DecodeFSDefault(path.c_str())); }

void ImportNumpy() {
    if (_import_array() < 0) throw nb::python_error{};
}

GivenArray::GivenArray(nb::handle object) {
    const bool isReady = PyArray_Check(object.ptr()) && PyArray_ISCARRAY_RO(AsNumpy(object));
    array = isReady ? nb::borrow(object)
                    : Checked(PyArray_FROM_OF(object.ptr(), NPY_ARRAY_CARRAY_RO | NPY_ARRAY_NOTSWAPPED));
    type = NumberTypeOf(AsNumpy(array));
    // Halves and long doubles.
    if (type == detail::NumberType::Double && PyArray_TYPE(AsNumpy(array)) != NPY_FLOAT64)
        array = Checked(PyArray_Cast(AsNumpy(array), NPY_FLOAT64));
    shape = {PyArray_DIMS(AsNumpy(array)), static_cast<std::size_t>(PyArray_NDIM(AsNumpy(array)))};
    data = PyArray_BYTES(AsNumpy(array));
}

NewArray::NewArray(detail::NumberType type, std::span<const std::size_t> shape) {
    array = Checked(PyArray_SimpleNew(static_cast<int>(shape.size()), reinterpret_cast<const npy_intp*>(shape.data()),
                                      numpyTypes.at(static_cast<std::size_t>(type))));
    data = PyArray_DATA(AsNumpy(array));
}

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
