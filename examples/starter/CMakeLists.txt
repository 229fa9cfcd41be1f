# Copy this folder to start a game. It finds an installed tactus, or builds one if you say where from:
#   cmake -B build -DTACTUS_FOLDER=path/to/tactus
#   cmake -B build -DTACTUS_GIT=URL
cmake_minimum_required(VERSION 3.25)
project(catch LANGUAGES CXX)

if(TACTUS_FOLDER)
    add_subdirectory(${TACTUS_FOLDER} tactus-build)
elseif(TACTUS_GIT)
    include(FetchContent)
    FetchContent_Declare(tactus GIT_REPOSITORY ${TACTUS_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(tactus)
elseif(NOT TARGET tactus::sim)
    find_package(tactus 0.3 REQUIRED)
endif()

# To embed a file, add: ASSETS map=level.txt
tactus_add_game(catch SOURCES main.cpp)

# The game as a page for a browser is built by: path/to/tactus/run web .
if(EMSCRIPTEN)
    return()
endif()

# The game as a Python module, built by: pip install .
if(SKBUILD)
    tactus_add_python_module(catch_game module.cpp)
    target_link_libraries(catch_game PRIVATE catch_assets)
    return()
endif()

enable_testing()
find_package(Boost 1.81 REQUIRED COMPONENTS unit_test_framework)
add_executable(catch_test test.cpp)
target_link_libraries(catch_test PRIVATE catch_assets Boost::unit_test_framework)
add_test(NAME catch_rules COMMAND catch_test)
tactus_add_libm_test(catch)

# A recording as a regression test: it fails, and names the field, once the game plays differently. After a change that
# is meant, make it again with
#   build/catch run catch --inputs good_game.txt --for 8s --record good_game.tactus
add_test(NAME catch_recording COMMAND catch verify ${CMAKE_CURRENT_SOURCE_DIR}/good_game.tactus)
