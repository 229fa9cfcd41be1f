# Not a test: `./run bench` builds and runs it.
find_package(benchmark REQUIRED)
add_executable(bench EXCLUDE_FROM_ALL bench/bare_nodes.cc)
tactus_add_folders(bench bench)
target_include_directories(bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench PRIVATE tactus_scenes tactus::sim benchmark::benchmark fmt::fmt)
add_executable(bench_reload_subject EXCLUDE_FROM_ALL sim/terminal/reload_subject.cc)
target_link_libraries(bench_reload_subject PRIVATE tactus::sim)
add_dependencies(bench tactus bench_reload_subject)

add_library(bench_at_o3 OBJECT EXCLUDE_FROM_ALL bench/particles.cc)
target_include_directories(bench_at_o3 PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(bench_at_o3 PRIVATE -O3)
target_link_libraries(bench_at_o3 PRIVATE Boost::headers)
target_link_libraries(bench PRIVATE bench_at_o3)

# The command that compiles a game, with the words kept apart for main to read.
file(GENERATE OUTPUT compile_game.txt CONTENT "${CMAKE_CXX_COMPILER}\n-std=c++20\n-O2\n\
$<JOIN:$<TARGET_PROPERTY:tactus_framework,INTERFACE_COMPILE_OPTIONS>,\n>\n\
-D$<JOIN:$<TARGET_PROPERTY:tactus_framework,INTERFACE_COMPILE_DEFINITIONS>,\n-D>\n\
-I$<JOIN:$<TARGET_PROPERTY:tactus_sim,INTERFACE_INCLUDE_DIRECTORIES>,\n-I>\n")
target_compile_definitions(bench PRIVATE TACTUS_PROGRAM="$<TARGET_FILE:tactus>" TACTUS_SOURCES="${PROJECT_SOURCE_DIR}"
    TACTUS_RELOAD_SUBJECT="$<TARGET_FILE:bench_reload_subject>"
    TACTUS_COMPILE_GAME="${CMAKE_CURRENT_BINARY_DIR}/compile_game.txt")
