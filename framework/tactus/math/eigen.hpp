#pragma once

#if !defined(TACTUS_PORTABLE_MATH) || !defined(EIGEN_INITIALIZE_MATRICES_BY_ZERO) ||                                \
    (TACTUS_PORTABLE_MATH &&                                                                                        \
     !(defined(EIGEN_DONT_VECTORIZE) && defined(EIGEN_FAST_MATH) && !EIGEN_FAST_MATH && defined(EIGEN_NO_CPUID) &&  \
       EIGEN_MAX_ALIGN_BYTES == 16 && EIGEN_MAX_STATIC_ALIGN_BYTES == 16 && EIGEN_DEFAULT_L1_CACHE_SIZE == 32768 && \
       EIGEN_DEFAULT_L2_CACHE_SIZE == 262144 && EIGEN_DEFAULT_L3_CACHE_SIZE == 2097152))
#error "Link this target to tactus::framework: every file that uses Eigen needs the flags it exports."
#endif

// The name that keeps this Eigen apart from other libraries'. It comes from tactus::framework too, except in a build
// whose flags were written out by hand.
#if TACTUS_PORTABLE_MATH && !defined(Eigen)
#ifdef EIGEN_WORLD_VERSION
#error "Link this target to tactus::framework, or include tactus before Eigen."
#endif
#define Eigen tactus_Eigen
#endif

#include <Eigen/Geometry>

namespace tactus {

using Eigen::Matrix3d;
using Eigen::Quaterniond;
using Eigen::Vector2d;
using Eigen::Vector2i;
using Eigen::Vector3d;

}  // namespace tactus
