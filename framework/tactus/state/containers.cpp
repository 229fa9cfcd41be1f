#include <cmath>
#include <numeric>

#include <tactus/state/containers.hpp>

namespace tactus::detail {
namespace {

/// The sums are kept apart so that the compiler can use vector instructions.
template <class Real>
bool BytesSumToNan(std::string_view bytes) {
    constexpr std::size_t stride = 128;
    std::array<Real, stride / sizeof(Real)> sums{};
    RawReader reader{bytes.data(), {}};  // NOLINT(bugprone-suspicious-stringview-data-usage)
    for (std::size_t left = bytes.size() / stride; left > 0; --left) {
#pragma GCC unroll 32
        for (Real& sum : sums) sum += reader.Get<Real>();
    }
    Real total = std::reduce(sums.begin(), sums.end());
    for (std::size_t left = bytes.size() % stride / sizeof(Real); left > 0; --left) total += reader.Get<Real>();
    return std::isnan(total);
}

}  // namespace

bool MayHoldNanDouble(std::string_view bytes) { return BytesSumToNan<double>(bytes); }
bool MayHoldNanFloat(std::string_view bytes) { return BytesSumToNan<float>(bytes); }

}  // namespace tactus::detail
