# A user's project with FMA intrinsics, which an older g++ compiles only with TACTUS_VECTORIZE off. See .ci/package.
cmake_minimum_required(VERSION 3.25)
project(intrinsics CXX)
find_package(tactus REQUIRED)
add_library(intrinsics OBJECT fused.cxx)
target_compile_options(intrinsics PRIVATE $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mfma>)
target_link_libraries(intrinsics PRIVATE tactus::framework)
