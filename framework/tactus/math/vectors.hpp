#pragma once

#include <cmath>
#include <concepts>
#include <numbers>

#include <tactus/math/eigen.hpp>
#include <tactus/math/functions.hpp>

namespace tactus {

/// Exactly `from` at 0 and `to` at 1. It goes on beyond them, so an easing may overshoot.
inline double Lerp(double from, double to, double t) { return t == 1 ? to : from + (to - from) * t; }

template <std::same_as<float> Float>
Float Lerp(Float from, Float to, double t) {
    return static_cast<Float>(Lerp(double{from}, double{to}, t));
}

/// For Eigen's vectors, matrices and arrays, and expressions of them.
template <detail::EigenValue From, detail::EigenValue To>
typename From::PlainObject Lerp(const From& from, const To& to, double t) {
    if (t == 1) return to;
    return from + (to - from) * detail::FactorOf<From>(t);
}

/// Goes at most `distance` in a straight line, and stops exactly on `target`. A negative distance moves away.
inline double MoveTowards(double from, double target, double distance) {
    if (from == target || std::fabs(target - from) <= distance) return target;
    return from < target ? from + distance : from - distance;
}

template <std::same_as<float> Float>
Float MoveTowards(Float from, Float target, double distance) {
    return static_cast<Float>(MoveTowards(double{from}, double{target}, distance));
}

template <detail::EigenValue From, detail::EigenValue To>
typename From::PlainObject MoveTowards(const From& from, const To& target, double distance) {
    const typename From::PlainObject way = target - from;
    const double length = way.matrix().norm();
    if (length == 0 || length <= distance) return target;
    return from + way * detail::FactorOf<From>(distance / length);
}

// One step of a differential equation, in place. A state is a float, a double, or an Eigen vector, matrix or array.

/// Semi-implicit Euler: first order, and its energy does not drift. It calls `acceleration(position, velocity)` once.
template <class State, std::invocable<const State&, const State&> Acceleration>
void StepEuler(State& position, State& velocity, double dt, Acceleration&& acceleration) {
    const auto step = detail::FactorOf<State>(dt);
    const State change = acceleration(position, velocity);
    velocity += change * step;
    position += velocity * step;
}

/// Position Verlet: second order, and its energy does not drift. It calls `acceleration(position)` once, half way.
template <class State, std::invocable<const State&> Acceleration>
void StepVerlet(State& position, State& velocity, double dt, Acceleration&& acceleration) {
    const auto step = detail::FactorOf<State>(dt);
    const State halfWay = position + velocity * (step / 2);
    const State change = acceleration(halfWay);
    velocity += change * step;
    position = halfWay + velocity * (step / 2);
}

/// The classical Runge-Kutta method: fourth order. It calls `derivative(time, state)` four times.
template <class State, std::invocable<double, const State&> Derivative>
void StepRk4(State& state, double time, double dt, Derivative&& derivative) {
    const auto step = detail::FactorOf<State>(dt);
    const State first = derivative(time, state);
    State trial = state + first * (step / 2);
    const State second = derivative(time + dt / 2, trial);
    trial = state + second * (step / 2);
    const State third = derivative(time + dt / 2, trial);
    trial = state + third * step;
    const State fourth = derivative(time + dt, trial);
    state += (first + fourth + (second + third) * detail::FactorOf<State>(2)) * (step / 6);
}

/// The same where `derivative(state)` does not depend on the time.
template <class State, std::invocable<const State&> Derivative>
void StepRk4(State& state, double dt, Derivative&& derivative) {
    StepRk4(state, 0, dt, [&](double, const State& trial) -> State { return derivative(trial); });
}

// In place of Eigen's AngleAxis, Rotation2D, eulerAngles and slerp, which call the system's sine. Angles are in
// radians, and a positive one about z turns x towards y.

constexpr double Radians(double degrees) { return degrees * (std::numbers::pi / 180); }
constexpr double Degrees(double radians) { return radians * (180 / std::numbers::pi); }

/// A point of the plane, turned about the origin.
Vector2d Rotated(const Vector2d& point, double angle);

/// The axis may have any length. One of no length gives no rotation.
Quaterniond FromAngleAxis(double angle, const Vector3d& axis);

/// Turns about the fixed z axis, then x, then y, as Unity does.
Quaterniond FromEuler(double x, double y, double z);
Quaterniond FromEuler(const Vector3d& angles);

/// The angles that `FromEuler` takes, with x within a quarter turn of 0. At a quarter turn, z is 0.
Vector3d ToEuler(const Quaterniond& rotation);

/// Turns at a steady rate, the short way, between unit quaternions. Exactly `from` at 0 and `to` at 1.
Quaterniond Slerp(const Quaterniond& from, const Quaterniond& to, double t);

}  // namespace tactus
