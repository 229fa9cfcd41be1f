find_package(nlohmann_json 3 REQUIRED)

add_library(tactus_framework STATIC)
add_library(tactus::framework ALIAS tactus_framework)
set_target_properties(tactus_framework PROPERTIES EXPORT_NAME framework)
tactus_add_folders(tactus_framework tactus)
tactus_strict_warnings(tactus_framework)
target_include_directories(tactus_framework PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(tactus_framework PUBLIC cxx_std_20)
target_link_libraries(tactus_framework
    PUBLIC Boost::headers Eigen3::Eigen
    PRIVATE fmt::fmt PkgConfig::tactus_utf8proc PkgConfig::tactus_xxhash)
tactus_use_headers(tactus_framework nlohmann_json::nlohmann_json)

# g++ would guess that a node's callbacks are the empty defaults, and put the calls to real ones out of line.
target_compile_options(tactus_framework PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
tactus_link_anywhere(tactus_framework)

include(CheckCXXSymbolExists)
block()
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_REQUIRED_LIBRARIES PkgConfig::tactus_xxhash)
    check_cxx_symbol_exists(XXH3_64bits_withSeed_dispatch xxh_x86dispatch.h TACTUS_XXHASH_DISPATCH)
endblock()
if(TACTUS_XXHASH_DISPATCH)
    target_compile_definitions(tactus_framework PRIVATE TACTUS_XXHASH_DISPATCH)
endif()

# Sends a game's calls to libm through wrappers that note them, for `check`.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    file(STRINGS tactus/math/guard.hpp wrapped REGEX "^    X\\(")
    string(REGEX MATCHALL "X\\([a-z0-9]+" wrapped "${wrapped}")
    list(TRANSFORM wrapped REPLACE "X\\((.+)" "--wrap=\\1,--wrap=\\1f,--wrap=\\1l")
    list(JOIN wrapped "," wrapped)
    target_link_options(tactus_framework INTERFACE "LINKER:--undefined=__wrap_sin,${wrapped}")
    target_compile_definitions(tactus_framework PRIVATE TACTUS_WRAPS_LIBM)
endif()
set_source_files_properties(tactus/math/libm_wrappers.cpp tactus/scene/embedded_assets.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Every file of a program that uses Eigen must agree on these, so they are exported.
target_compile_definitions(tactus_framework PUBLIC
    TACTUS_PORTABLE_MATH=$<BOOL:${TACTUS_PORTABLE_MATH}> EIGEN_INITIALIZE_MATRICES_BY_ZERO)
if(TACTUS_PORTABLE_MATH)
    tactus_unfused_flags(unfused)
    target_compile_options(tactus_framework PUBLIC "$<BUILD_INTERFACE:${unfused}>")
    target_compile_definitions(tactus_framework PUBLIC
        EIGEN_DONT_VECTORIZE EIGEN_FAST_MATH=0 EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16
        # Eigen sizes the blocks of a large product, and so orders its sums, by the CPU's caches.
        EIGEN_NO_CPUID EIGEN_DEFAULT_L1_CACHE_SIZE=32768 EIGEN_DEFAULT_L2_CACHE_SIZE=262144
        EIGEN_DEFAULT_L3_CACHE_SIZE=2097152
        # Under a name of its own, the linker cannot mix this Eigen with that of a library built with other flags.
        Eigen=tactus_Eigen)
endif()

# For the installed package.
set_target_properties(tactus_framework PROPERTIES EXPORT_PROPERTIES "TACTUS_PORTABLE_MATH;TACTUS_EIGEN_VERSION"
    TACTUS_PORTABLE_MATH ${TACTUS_PORTABLE_MATH} TACTUS_EIGEN_VERSION "${Eigen3_VERSION_MAJOR}.${Eigen3_VERSION_MINOR}")
