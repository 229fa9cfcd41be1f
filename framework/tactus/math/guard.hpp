#pragma once

#include <array>
#include <cstddef>

namespace tactus::detail {

/// A loop of complex products is what some compilers fuse in vector instructions, even when told never to fuse.
template <class Tag>
bool FusesInVectors() {
    const volatile std::size_t count = 8;
    std::array<double, 32> factors{}, products{};
    factors.fill(1 + 0x1p-30);
    const double* const volatile hidden = factors.data();
    const double *left = hidden, *right = hidden + 16;
    for (std::size_t pair = 0, pairs = count; pair < pairs; ++pair) {
        const std::size_t real = 2 * pair, imaginary = real + 1;
        products[real] = left[real] * right[real] - left[imaginary] * right[imaginary];
        products[imaginary] = left[real] * right[imaginary] + left[imaginary] * right[real];
    }
    return products[count % 8] != 0;
}

/// What is wrong with the flags of the file that instantiates it; null if nothing is. `Tag` keeps the linker from
/// using another file's copy.
template <class Tag>
const char* FindCompilerFault() {
    // Volatile, so that each sum is worked out as the game's own would be, and not while compiling.
    const volatile double nearOne = 1 + 0x1p-30;
    const volatile double huge = 0x1p60;
    const double lost = huge;
    const volatile double sum = nearOne + lost;
    bool isFast = (nearOne + lost) - lost != sum - lost;
#if defined(__FAST_MATH__) || defined(__RECIPROCAL_MATH__) || __FINITE_MATH_ONLY__
    isFast = true;
#endif
    if (isFast) return "it is compiled with -ffast-math, -Ofast or a part of them; take the flag out";

    const volatile double square = nearOne * nearOne;
    if (nearOne * nearOne - square != 0) {
        return "it is compiled with fused multiply-add or extended precision; link it to tactus::framework, and do not "
               "override -ffp-contract=off";
    }
    if (!FusesInVectors<Tag>()) return nullptr;
    return "its loops are vectorised with fused multiply-add; to use -mfma or -mavx512f with this compiler, set "
           "TACTUS_VECTORIZE to OFF";
}

/// Throws, and names the cause, if that fault or the state of this thread would give other bits than other builds do.
/// It does nothing if TACTUS_PORTABLE_MATH is off.
void ExpectPortableArithmetic(const char* compilerFault);

}  // namespace tactus::detail
