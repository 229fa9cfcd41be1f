# Under Emscripten, tactus::sim is only a Main that answers the page.
add_library(tactus_sim STATIC main.cpp)
add_library(tactus::sim ALIAS tactus_sim)
target_link_libraries(tactus_sim PUBLIC tactus::session PRIVATE tactus::page)
target_include_directories(tactus_sim PUBLIC ${PROJECT_SOURCE_DIR}/sim/sim)

target_compile_options(tactus_framework PUBLIC -fwasm-exceptions -msimd128)
# The link is not optimised, because conda-forge's Emscripten has a Binaryen too old for the flags that it would get.
target_link_options(tactus_framework INTERFACE -fwasm-exceptions -O0 -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB)
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT OUTPUT_VARIABLE binaryen
    OUTPUT_STRIP_TRAILING_WHITESPACE)
find_program(TACTUS_WASM_OPT wasm-opt HINTS ${binaryen}/bin REQUIRED)
set(optimise ${TACTUS_WASM_OPT} -O1 --strip-debug --enable-exception-handling --enable-bulk-memory --enable-sign-ext
    --enable-nontrapping-float-to-int --enable-mutable-globals --enable-multivalue --enable-reference-types --enable-simd)

# The page's own files are the same for every game. They are compiled in a copy, to keep npm out of the sources.
find_program(TACTUS_NPM npm REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB scripts CONFIGURE_DEPENDS *.ts)
# `serve --web` gives out only what this lists.
file(GLOB listed RELATIVE ${here} *.ts)
list(FILTER listed EXCLUDE REGEX "\\.d\\.ts$")
list(TRANSFORM listed REPLACE "ts$" "js")
list(APPEND listed index.html page.css uplot.js uplot.css game.js game.wasm game.wasm.gz)
list(JOIN listed "\n" listed)
file(CONFIGURE OUTPUT files.txt CONTENT "${listed}\n")
add_custom_command(OUTPUT installed.stamp DEPENDS package-lock.json VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${here}/package.json ${here}/package-lock.json .
    COMMAND ${TACTUS_NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed.stamp)
add_custom_command(OUTPUT compiled.stamp DEPENDS installed.stamp ${scripts} tsconfig.json index.html page.css VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf scripts files
    COMMAND ${CMAKE_COMMAND} -E make_directory scripts
    COMMAND ${CMAKE_COMMAND} -E copy ${scripts} ${here}/tsconfig.json scripts
    COMMAND node_modules/.bin/tsc --project scripts --outDir files
    COMMAND ${CMAKE_COMMAND} -E copy ${here}/index.html ${here}/page.css files.txt files
    COMMAND ${CMAKE_COMMAND} -E copy node_modules/uplot/dist/uPlot.esm.js files/uplot.js
    COMMAND ${CMAKE_COMMAND} -E copy node_modules/uplot/dist/uPlot.min.css files/uplot.css
    COMMAND ${CMAKE_COMMAND} -E touch compiled.stamp)
add_custom_target(tactus_page_files DEPENDS compiled.stamp)
set_target_properties(tactus_page_files PROPERTIES
    FOLDER_OF_FILES ${CMAKE_CURRENT_BINARY_DIR}/files OPTIMISE_COMMAND "${optimise}")
