#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

namespace tactus {

// clang-format off
/// Robert Penner's easings. `In` starts gently, `Out` ends gently. Back and Elastic overshoot.
enum class Ease : std::uint8_t {
    Linear,
    InSine, OutSine, InOutSine,
    InQuad, OutQuad, InOutQuad,
    InCubic, OutCubic, InOutCubic,
    InQuart, OutQuart, InOutQuart,
    InQuint, OutQuint, InOutQuint,
    InExpo, OutExpo, InOutExpo,
    InCirc, OutCirc, InOutCirc,
    InBack, OutBack, InOutBack,
    InElastic, OutElastic, InOutElastic,
    InBounce, OutBounce, InOutBounce,
};
// clang-format on
BOOST_DESCRIBE_ENUM(Ease, Linear, InSine, OutSine, InOutSine, InQuad, OutQuad, InOutQuad, InCubic, OutCubic, InOutCubic,
                    InQuart, OutQuart, InOutQuart, InQuint, OutQuint, InOutQuint, InExpo, OutExpo, InOutExpo, InCirc,
                    OutCirc, InOutCirc, InBack, OutBack, InOutBack, InElastic, OutElastic, InOutElastic, InBounce,
                    OutBounce, InOutBounce)

/// How far along the way an easing is at `progress`: exactly 0 up to 0, and exactly 1 from 1 on.
double Eased(Ease ease, double progress);

/// As written in code: "InOutSine".
std::string_view EaseName(Ease ease);

/// Reads "InOutSine", "in-out-sine" or "easeInOutSine", in any letter case. Throws InputError.
Ease ParseEase(std::string_view name);

/// A point that a curve passes through. A slope that is left out is the other one, or else is chosen so that the curve
/// is smooth and does not overshoot.
struct CurveKey {
    double time = 0;
    double value = 0;
    std::optional<double> slopeIn{};
    std::optional<double> slopeOut{};
};

/// A function of one number: an easing, or cubic pieces through keys.
class Curve {
public:
    Curve(Ease ease = Ease::Linear) : ease(ease) {}
    /// Throws unless there is a key, every number is finite, and the times rise.
    explicit Curve(const std::vector<CurveKey>& keys);
    Curve(std::initializer_list<CurveKey> keys) : Curve(std::vector<CurveKey>(keys)) {}

    /// Level before the first key and after the last.
    [[nodiscard]] double At(double time) const;
    [[nodiscard]] bool IsLinear() const { return ease == Ease::Linear && knots.empty(); }

private:
    struct Knot {
        double time, value, slopeIn, slopeOut;
        BOOST_DESCRIBE_CLASS(Knot, (), (time, value, slopeIn, slopeOut), (), ())
    };

    Ease ease = Ease::Linear;
    std::vector<Knot> knots;
    BOOST_DESCRIBE_CLASS(Curve, (), (), (), (ease, knots))
};

}  // namespace tactus
