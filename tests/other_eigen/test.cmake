add_subdirectory(${PROJECT_SOURCE_DIR}/examples/other_eigen other_eigen)
# The other two are built as another project would, and g++ 12 warns of Eigen's own AVX code in them.
tactus_strict_warnings(example_other_eigen)
target_compile_options(example_other_eigen PRIVATE -O0)
# The library then aligns a matrix to 32 bytes, and a scene to 16.
if(EXISTS /proc/cpuinfo)
    file(STRINGS /proc/cpuinfo has_avx2 REGEX " avx2 " LIMIT_COUNT 1)
    target_compile_options(kinematics PUBLIC $<$<BOOL:${has_avx2}>:-mavx2>)
endif()
add_test(NAME example_other_eigen COMMAND ${CMAKE_COMMAND} "-DPATTERN=the hand is there"
    "-DCOMMAND=$<TARGET_FILE:example_other_eigen>;run;arm;--for;10s;--screen" -P ${PROJECT_SOURCE_DIR}/examples/expect.cmake)

# A sanitizer would add nothing to a test of the linker.
if(TACTUS_PORTABLE_MATH AND CMAKE_BUILD_TYPE STREQUAL Release)
    add_library(eigen_product OBJECT ${CMAKE_CURRENT_LIST_DIR}/product.cc)
    add_library(eigen_product_unguarded OBJECT ${CMAKE_CURRENT_LIST_DIR}/product.cc)
    target_compile_options(eigen_product_unguarded PRIVATE -UEigen -DEigen=Eigen)
    add_library(eigen_no_bridge OBJECT ${CMAKE_CURRENT_LIST_DIR}/no_bridge.cc)
    target_include_directories(eigen_no_bridge PRIVATE ${PROJECT_SOURCE_DIR})
    set(objects $<TARGET_OBJECTS:kinematics>)
    foreach(target eigen_product eigen_product_unguarded eigen_no_bridge)
        target_link_libraries(${target} PRIVATE tactus::framework)
        list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endforeach()
    add_test(NAME other_eigen COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/links.sh ${CMAKE_CXX_COMPILER} ${objects})
endif()
