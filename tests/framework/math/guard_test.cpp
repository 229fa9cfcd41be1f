#include <cfenv>

#include <support/refusal.hpp>

#include <tactus/scene/scene_manager.hpp>

#if TACTUS_PORTABLE_MATH

BOOST_AUTO_TEST_CASE(a_simulation_does_not_start_under_another_rounding_mode_or_flush_to_zero) {
    const tactus::Game game{"guard"};
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        CHECK_REFUSED(tactus::SceneManager{game}, "rounding mode");
    }
    std::fesetround(FE_TONEAREST);
#ifdef __x86_64__
    const unsigned usual = __builtin_ia32_stmxcsr();
    // The bits for results, and for arguments.
    for (const unsigned flush : {0x8000U, 0x40U}) {
        __builtin_ia32_ldmxcsr(usual | flush);
        CHECK_REFUSED(tactus::SceneManager{game}, "flush-to-zero");
    }
    __builtin_ia32_ldmxcsr(usual);
#endif
    BOOST_CHECK_NO_THROW(tactus::SceneManager{game});
}

#endif
