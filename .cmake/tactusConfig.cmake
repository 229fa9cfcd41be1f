include(CMakeFindDependencyMacro)
macro(tactus_find)
    find_dependency(${ARGV})
endmacro()
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
# tactus::sim links it if it was there when tactus was built.
find_package(OpenSSL QUIET)
include(${CMAKE_CURRENT_LIST_DIR}/tactusTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/arithmetic.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/game_tests.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/python.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/web.cmake)

# A recording names the Eigen that tactus was built with, so the game must have the same.
get_target_property(tactus_eigen tactus::framework TACTUS_EIGEN_VERSION)
if(NOT tactus_eigen VERSION_EQUAL ${Eigen3_VERSION_MAJOR}.${Eigen3_VERSION_MINOR})
    set(tactus_FOUND FALSE)
    set(tactus_NOT_FOUND_MESSAGE
        "tactus was built with Eigen ${tactus_eigen}, and this project has ${Eigen3_VERSION}; build both with the same one")
    return()
endif()

get_target_property(tactus_is_portable tactus::framework TACTUS_PORTABLE_MATH)
if(tactus_is_portable)
    tactus_unfused_flags(tactus_unfused)
    set_property(TARGET tactus::framework PROPERTY INTERFACE_COMPILE_OPTIONS ${tactus_unfused})
endif()
