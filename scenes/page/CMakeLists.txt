# The shipped games in WebAssembly: the page that `./run web` builds, and the program of `./run identity wasm`. It is
# laid out as the starter is, so that ccache compiles the libraries once for both.
cmake_minimum_required(VERSION 3.25)
project(shipped_games LANGUAGES CXX)

set(TACTUS_BUILD_PROGRAM ON)
add_subdirectory(${TACTUS_FOLDER} tactus-build)
tactus_add_web(tactus)

target_link_options(identity PRIVATE -sNODERAWFS -sEXIT_RUNTIME)
add_subdirectory(${TACTUS_FOLDER}/tests/web tests EXCLUDE_FROM_ALL)
