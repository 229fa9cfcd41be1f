# For the projects that use tactus.

# tactus_add_game(NAME SOURCES FILE... [ASSETS ASSET=FILE...]) adds the program NAME, whose main calls tactus::Main.
# Each asset's file is embedded in it, for Asset("ASSET") to give. Under Emscripten it also makes the game's page.
# A test or a Python module of the same game gets the assets, and tactus, by linking NAME_assets.
function(tactus_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;ASSETS")
    if(given_UNPARSED_ARGUMENTS OR NOT given_SOURCES)
        message(FATAL_ERROR "Write it like: tactus_add_game(${name} SOURCES main.cpp ASSETS map=level.txt)")
    endif()
    set(names)
    set(files)
    foreach(asset IN LISTS given_ASSETS)
        if(NOT asset MATCHES "^([^=]+)=(.+)$")
            message(FATAL_ERROR "The asset \"${asset}\" needs a name, = and a file, as in map=level.txt")
        endif()
        cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 OUTPUT_VARIABLE file)
        if(CMAKE_MATCH_1 IN_LIST names)
            message(FATAL_ERROR "There are two assets named \"${CMAKE_MATCH_1}\"")
        endif()
        list(APPEND names ${CMAKE_MATCH_1})
        list(APPEND files ${file})
    endforeach()

    set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${name}_assets.cpp)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_assets.cmake)
    add_custom_command(OUTPUT ${embedded} DEPENDS ${files} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} "-DNAMES=${names}" "-DFILES=${files}" "-DOUTPUT=${embedded}" -P ${script})
    add_library(${name}_assets OBJECT ${embedded})
    set_target_properties(${name}_assets PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(${name}_assets PUBLIC tactus::sim)

    add_executable(${name} ${given_SOURCES})
    target_link_libraries(${name} PRIVATE ${name}_assets)
    target_precompile_headers(${name} PRIVATE <tactus/tactus.hpp>)
    if(TACTUS_STANDALONE AND NOT EMSCRIPTEN)
        target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
    if(SKBUILD)
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    tactus_add_web(${name})
endfunction()
