# A game in a window, on SDL 2. Copy this folder, and find tactus as the starter does.
find_package(SDL2 2.24 QUIET)
if(NOT SDL2_FOUND)
    message(STATUS "SDL 2.24 or later was not found, so the window example is left out")
    return()
endif()

add_executable(example_window main.cpp)
# The program keeps its own main. Otherwise SDL would rename it on Windows, and need a WinMain from SDL2main.
target_compile_definitions(example_window PRIVATE SDL_MAIN_HANDLED)
# SDL2test has the small font that the overlay is drawn in.
target_link_libraries(example_window PRIVATE tactus::sim SDL2::SDL2test SDL2::SDL2)
