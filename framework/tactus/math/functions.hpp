#pragma once

#include <concepts>

namespace tactus {
namespace detail {

template <class T>
concept EigenValue = requires { typename T::PlainObject; };

/// A double as a factor of `Value`, which is a number or an Eigen type: Eigen does not mix floats and doubles.
template <class Value>
auto FactorOf(double factor) {
    if constexpr (EigenValue<Value>) {
        static_assert(std::floating_point<typename Value::Scalar>, "This needs floats or doubles: use .cast<double>()");
        return static_cast<typename Value::Scalar>(factor);
    } else {
        static_assert(std::floating_point<Value>, "This needs a float, a double or an Eigen type of them");
        return static_cast<Value>(factor);
    }
}

}  // namespace detail

// What <cmath> has under these names, with the same bits on every system. A result is within one unit in the last
// place, and zeros, infinities and NaN follow C's rules. Angles are in radians. `errno` is never set.

double Sin(double x);
double Cos(double x);
double Tan(double x);
double Asin(double x);
double Acos(double x);
double Atan(double x);
/// The angle of the point (x, y), from -pi to pi.
double Atan2(double y, double x);
double Exp(double x);
/// The natural logarithm.
double Log(double x);
double Pow(double x, double y);
double Tanh(double x);
/// The length of (x, y), with no overflow on the way.
double Hypot(double x, double y);

// As in <cmath>, the result is a float only if every argument is. Being templates keeps `Pow(2, 10)` unambiguous.
// clang-format off
template <std::same_as<float> Float> Float Sin(Float x);
template <std::same_as<float> Float> Float Cos(Float x);
template <std::same_as<float> Float> Float Tan(Float x) { return static_cast<Float>(Tan(double{x})); }
template <std::same_as<float> Float> Float Asin(Float x) { return static_cast<Float>(Asin(double{x})); }
template <std::same_as<float> Float> Float Acos(Float x) { return static_cast<Float>(Acos(double{x})); }
template <std::same_as<float> Float> Float Atan(Float x) { return static_cast<Float>(Atan(double{x})); }
template <std::same_as<float> Float> Float Atan2(Float y, Float x) { return static_cast<Float>(Atan2(double{y}, x)); }
template <std::same_as<float> Float> Float Exp(Float x);
template <std::same_as<float> Float> Float Log(Float x);
template <std::same_as<float> Float> Float Pow(Float x, Float y) { return static_cast<Float>(Pow(double{x}, y)); }
template <std::same_as<float> Float> Float Tanh(Float x) { return static_cast<Float>(Tanh(double{x})); }
template <std::same_as<float> Float> Float Hypot(Float x, Float y) { return static_cast<Float>(Hypot(double{x}, y)); }
// clang-format on

}  // namespace tactus
