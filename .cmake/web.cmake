# For the projects that use tactus.

# Under Emscripten, makes the folder `site` in the current build folder: static files that play the game of TARGET, a
# program that calls tactus::Main, and open its recordings. With any other compiler it does nothing.
function(tactus_add_web target)
    if(NOT EMSCRIPTEN)
        return()
    endif()
    target_link_options(${target} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker
        -sEXPORTED_FUNCTIONS=_main,_TactusReserve,_TactusAnswer -sEXPORTED_RUNTIME_METHODS=HEAPU8)

    set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
    get_target_property(page tactus_page_files FOLDER_OF_FILES)
    get_target_property(optimise tactus_page_files OPTIMISE_COMMAND)
    add_custom_command(OUTPUT ${site}/game.wasm ${site}/game.wasm.gz DEPENDS ${target} VERBATIM
        COMMAND ${CMAKE_COMMAND} -E make_directory ${site}
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${target}> ${site}/game.js
        COMMAND ${optimise} $<PATH:REPLACE_EXTENSION,LAST_ONLY,$<TARGET_FILE:${target}>,wasm> -o ${site}/game.wasm
        COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} -e
            "fs.writeFileSync(process.argv[1] + '.gz', zlib.gzipSync(fs.readFileSync(process.argv[1])))" ${site}/game.wasm)
    add_custom_target(${target}_web ALL ${CMAKE_COMMAND} -E copy_directory ${page} ${site} DEPENDS ${site}/game.wasm
        VERBATIM)
    add_dependencies(${target}_web tactus_page_files)
endfunction()
