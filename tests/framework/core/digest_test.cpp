#include <string>

#include <boost/test/unit_test.hpp>

#include <tactus/core/digest.hpp>

#ifdef __x86_64__
#include <cpuid.h>

namespace tactus::test::digests {

/// Bit 2 of XINUSE, which is set while the upper halves of the vector registers may hold anything.
bool AreWideRegistersInUse() {
    unsigned low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(1));
    return (low & 4U) != 0;
}

boost::test_tools::assertion_result ProcessorCanTell(boost::unit_test::test_unit_id /*test*/) {
    unsigned features = 0, unused = 0;
    if (!__builtin_cpu_supports("avx") || __get_cpuid_count(0xD, 1, &features, &unused, &unused, &unused) == 0)
        return false;
    __asm__ volatile("vzeroupper");
    return (features & 4U) != 0 && !AreWideRegistersInUse();
}

BOOST_AUTO_TEST_CASE(hashing_does_not_slow_the_arithmetic_after_it, *boost::unit_test::precondition(ProcessorCanTell)) {
    const std::string bytes(5000, 'x');
    static_cast<void>(detail::Digest(bytes));
    const bool inUse = AreWideRegistersInUse();
    BOOST_TEST(!inUse);
}

}  // namespace tactus::test::digests
#endif
