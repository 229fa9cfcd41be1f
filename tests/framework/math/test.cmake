find_package(PkgConfig REQUIRED)
find_package(Python3 3.10 REQUIRED)
pkg_check_modules(tactus_mpfr REQUIRED IMPORTED_TARGET mpfr)

tactus_add_test(math tactus::framework PkgConfig::tactus_mpfr)

add_test(NAME math_constants COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/derive_constants.py
    --check ${PROJECT_SOURCE_DIR}/framework/tactus/math/constants.hpp)

foreach(target tactus_framework tactus_session tactus_sim tactus_scenes)
    tactus_add_libm_test(${target})
endforeach()
add_library(libm_subject OBJECT ${PROJECT_SOURCE_DIR}/tests/identity/libm_scene.cc)
target_link_libraries(libm_subject PRIVATE tactus::framework)
tactus_add_libm_test(libm_subject)
set_tests_properties(libm_subject_libm PROPERTIES PASS_REGULAR_EXPRESSION "libm_scene.cc.o calls sin\n")

# A game built with each of these flags must refuse to start, and say why.
function(tactus_add_guard_test name words)
    add_executable(guard_${name} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/guard_subject.cc)
    target_link_libraries(guard_${name} PRIVATE tactus::framework)
    # Given by way of a library, so that they follow tactus's own.
    add_library(guard_${name}_flags INTERFACE)
    target_compile_options(guard_${name}_flags INTERFACE ${ARGN})
    target_link_libraries(guard_${name} PRIVATE guard_${name}_flags)
    add_test(NAME guard_${name} COMMAND guard_${name})
    set_tests_properties(guard_${name} PROPERTIES PASS_REGULAR_EXPRESSION ${words})
endfunction()
if(TACTUS_PORTABLE_MATH)
    tactus_add_guard_test(fast_math "compiled with -ffast-math" -ffast-math)
    if(EXISTS /proc/cpuinfo)
        file(STRINGS /proc/cpuinfo has_fma REGEX " fma " LIMIT_COUNT 1)
    endif()
    if(has_fma)
        tactus_add_guard_test(fma "fused multiply-add" -O2 -mfma -ffp-contract=fast)
        if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
            tactus_add_guard_test(fused_vectors "set TACTUS_VECTORIZE to OFF" -O2 -mfma -ftree-vectorize)
        endif()
    endif()
endif()
if(TACTUS_VECTORIZE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    tactus_unfused_flags(unfused)
    add_test(NAME math_vectorised COMMAND ${CMAKE_CXX_COMPILER} -O2 ${unfused} -fopt-info-vec -S -o /dev/null
        ${CMAKE_CURRENT_LIST_DIR}/flat_loop.cc)
    set_tests_properties(math_vectorised PROPERTIES PASS_REGULAR_EXPRESSION "loop vectorized")
endif()
add_test(NAME guard_macros COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -E -o /dev/null -DTACTUS_PORTABLE_MATH=1
    -DEIGEN_INITIALIZE_MATRICES_BY_ZERO ${PROJECT_SOURCE_DIR}/framework/tactus/math/eigen.hpp)
set_tests_properties(guard_macros PROPERTIES PASS_REGULAR_EXPRESSION "Link this target to tactus::framework")
