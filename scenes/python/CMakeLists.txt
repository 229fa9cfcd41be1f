# The shipped games as the module tactus_games. `./run python` builds this project against an installed copy of the
# release build, so that the libraries and the scenes are compiled once.
cmake_minimum_required(VERSION 3.25)
project(tactus_games LANGUAGES CXX)

find_package(tactus REQUIRED)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

tactus_add_python_module(tactus_games module.cpp)
target_include_directories(tactus_games PRIVATE ${root})
target_link_libraries(tactus_games PRIVATE ${SCENES_LIBRARY} tactus::framework)

tactus_add_python_module(trials ${root}/tests/python/trials.cpp)
target_include_directories(trials PRIVATE ${root}/tests)

if(TACTUS_STRICT)
    include(${root}/.cmake/targets.cmake)
    tactus_strict_warnings(tactus_python_bindings)
endif()
