# What the libraries link under Emscripten, in place of dependencies.cmake: this machine's own headers, and two C
# libraries compiled from their sources.
set(TACTUS_C_SOURCES "" CACHE PATH "A folder that holds the sources of utf8proc and Zstandard, as utf8proc/ and zstd/")
if(NOT EXISTS ${TACTUS_C_SOURCES}/utf8proc/utf8proc.c OR NOT EXISTS ${TACTUS_C_SOURCES}/zstd/lib/zstd.h)
    message(FATAL_ERROR "Emscripten needs the sources of utf8proc and Zstandard. Set TACTUS_C_SOURCES to a folder that "
        "holds them as utf8proc/ and zstd/, or build with: ${PROJECT_SOURCE_DIR}/run web FOLDER_OF_THE_GAME")
endif()
enable_language(C)
set(TACTUS_INSTALL OFF)
set(TACTUS_XXHASH_DISPATCH OFF)

# tactus_host_headers(TARGET HEADER [DEFINITION...])
function(tactus_host_headers target header)
    string(MAKE_C_IDENTIFIER TACTUS_FOLDER_OF_${header} folder)
    find_path(${folder} ${header} PATHS /usr/local/include /usr/include PATH_SUFFIXES eigen3
        NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    # Searched last, or this machine's C library would hide Emscripten's.
    target_compile_options(${target} INTERFACE -idirafter${${folder}})
    target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

tactus_host_headers(Boost::headers boost/describe.hpp)
tactus_host_headers(Eigen3::Eigen Eigen/Core)
tactus_host_headers(fmt::fmt fmt/format.h FMT_HEADER_ONLY)
tactus_host_headers(PkgConfig::tactus_xxhash xxhash.h XXH_INLINE_ALL)
tactus_host_headers(nlohmann_json::nlohmann_json nlohmann/json.hpp)
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/nlohmann_json-config.cmake)
file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/nlohmann_json-config-version.cmake
    CONTENT "set(PACKAGE_VERSION_COMPATIBLE TRUE)")

add_library(tactus_utf8proc STATIC ${TACTUS_C_SOURCES}/utf8proc/utf8proc.c)
add_library(PkgConfig::tactus_utf8proc ALIAS tactus_utf8proc)
target_include_directories(tactus_utf8proc SYSTEM PUBLIC ${TACTUS_C_SOURCES}/utf8proc)
target_compile_definitions(tactus_utf8proc PUBLIC UTF8PROC_STATIC)

set(zstd ${TACTUS_C_SOURCES}/zstd/lib)
file(GLOB zstd_sources ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
add_library(tactus_zstd STATIC ${zstd_sources})
add_library(PkgConfig::tactus_zstd ALIAS tactus_zstd)
target_include_directories(tactus_zstd SYSTEM PUBLIC ${zstd})
target_compile_options(tactus_zstd PRIVATE -Os -DZSTD_NO_INLINE)
