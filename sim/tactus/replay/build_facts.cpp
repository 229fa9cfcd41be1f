#include <boost/config.hpp>
#include <boost/predef/architecture.h>

#include <tactus/math/eigen.hpp>
#include <tactus/replay/build_facts.hpp>

namespace tactus::detail {

namespace {

// From version 5 on, the first of Eigen's four numbers stays 3 and is no part of the version.
#if EIGEN_MAJOR_VERSION >= 5
constexpr const char* eigenVersion = BOOST_STRINGIZE(EIGEN_MAJOR_VERSION.EIGEN_MINOR_VERSION.EIGEN_PATCH_VERSION);
#else
constexpr const char* eigenVersion = BOOST_STRINGIZE(EIGEN_WORLD_VERSION.EIGEN_MAJOR_VERSION.EIGEN_MINOR_VERSION);
#endif

}  // namespace

BuildFacts ThisBuild() {
    return {{"tactus", TACTUS_VERSION},
            {"compiler", BOOST_COMPILER},
            {"library", BOOST_STDLIB},
            {"system", BOOST_PLATFORM},
            {"cpu", BOOST_ARCH_X86_64 ? "x86-64" : (BOOST_ARCH_ARM ? "arm" : "other")},
            {"eigen", eigenVersion},
            {"portable math", TACTUS_PORTABLE_MATH ? "on" : "off"}};
}

}  // namespace tactus::detail
