#include <tactus/math/vectors.hpp>

namespace tactus {

Vector2d Rotated(const Vector2d& point, double angle) {
    const double sine = Sin(angle);
    const double cosine = Cos(angle);
    return {point.x() * cosine - point.y() * sine, point.x() * sine + point.y() * cosine};
}

Quaterniond FromAngleAxis(double angle, const Vector3d& axis) {
    const double length = Hypot(Hypot(axis.x(), axis.y()), axis.z());
    if (length == 0) return Quaterniond::Identity();
    const double sine = Sin(angle / 2);
    return {Cos(angle / 2), axis.x() / length * sine, axis.y() / length * sine, axis.z() / length * sine};
}

Quaterniond FromEuler(double x, double y, double z) {
    return Quaterniond{Cos(y / 2), 0, Sin(y / 2), 0} * Quaterniond{Cos(x / 2), Sin(x / 2), 0, 0} *
           Quaterniond{Cos(z / 2), 0, 0, Sin(z / 2)};
}

Quaterniond FromEuler(const Vector3d& angles) { return FromEuler(angles.x(), angles.y(), angles.z()); }

// Multiplying out FromEuler shows two points of the plane in a quaternion, at the angles (y - z) / 2 and (y + z) / 2,
// whose lengths are in the ratio tan(x / 2 + pi / 4). Unlike an arcsine, they stay accurate next to the poles.
Vector3d ToEuler(const Quaterniond& rotation) {
    using std::numbers::pi;
    const Quaterniond& q = rotation;
    const double up = Hypot(q.w() + q.x(), q.y() - q.z());
    const double down = Hypot(q.w() - q.x(), q.y() + q.z());
    double halfDifference = Atan2(q.y() - q.z(), q.w() + q.x());
    double halfSum = Atan2(q.y() + q.z(), q.w() - q.x());
    if (down < up * 1e-14) halfSum = halfDifference;
    if (up < down * 1e-14) halfDifference = halfSum;
    const auto wrap = [](double angle) { return std::fabs(angle) > pi ? angle - std::copysign(2 * pi, angle) : angle; };
    return {2 * Atan2(up - down, up + down), wrap(halfSum + halfDifference), wrap(halfSum - halfDifference)};
}

Quaterniond Slerp(const Quaterniond& from, const Quaterniond& to, double t) {
    if (t == 0) return from;
    if (t == 1) return to;
    const Eigen::Vector4d& start = from.coeffs();
    // Not dot(), whose order of adding depends on Eigen's version.
    const Eigen::Vector4d end = to.coeffs() * (start.cwiseProduct(to.coeffs()).sum() < 0 ? -1.0 : 1.0);
    // The arccosine of the dot product would lose half its digits for a small angle.
    const double angle = 2 * Atan2((end - start).norm(), (end + start).norm());
    if (angle == 0) return from;
    const double sine = Sin(angle);
    return Quaterniond{start * (Sin((1 - t) * angle) / sine) + end * (Sin(t * angle) / sine)};
}

}  // namespace tactus
