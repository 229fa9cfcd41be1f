# What the two libraries link. The build and the installed package both read this; each defines `tactus_find`
# and `tactus_lacks`.
# Boost's own file comes first, because a newer CMake warns of its module for Boost.
find_package(Boost 1.81 CONFIG QUIET)
if(NOT Boost_FOUND)
    tactus_find(Boost 1.81)
endif()
# Asked for 3.4, Eigen 5 would refuse.
tactus_find(Eigen3 NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
    tactus_lacks("Eigen 3.4 or later, and ${Eigen3_DIR} has ${Eigen3_VERSION}")
endif()
tactus_find(fmt)
tactus_find(Threads)
tactus_find(PkgConfig)
foreach(tactus_module utf8proc xxhash zstd)
    if(NOT TARGET PkgConfig::tactus_${tactus_module})
        pkg_check_modules(tactus_${tactus_module} QUIET IMPORTED_TARGET GLOBAL lib${tactus_module})
        if(NOT TARGET PkgConfig::tactus_${tactus_module})
            tactus_lacks("lib${tactus_module}, which pkg-config did not find")
        endif()
    endif()
endforeach()
