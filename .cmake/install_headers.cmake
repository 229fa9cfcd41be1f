# Run at install time: installs the public headers and those they include, and no other.
cmake_minimum_required(VERSION 3.25)
set(wanted tactus.hpp main.hpp program.hpp python.hpp analysis/check.hpp analysis/explore.hpp batch/batch.hpp
    batch/dataset.hpp files/recording_file.hpp scene/embedded_assets.hpp
    net/guest.hpp net/room.hpp pacing/host.hpp pacing/runner.hpp process/thread_pool.hpp replay/player.hpp
    replay/recorder.hpp replay/script.hpp replay/verdict.hpp session/front_end.hpp sockets/online.hpp)

function(want_includes_of path)
    file(STRINGS ${path} included REGEX "^#include <tactus/")
    list(TRANSFORM included REPLACE "^#include <tactus/([^>]+)>.*" "\\1")
    set(wanted ${wanted} ${included} PARENT_SCOPE)
endfunction()

# The Python bindings are installed as sources, because they are compiled for the user's own Python.
file(GLOB bindings ${CMAKE_CURRENT_LIST_DIR}/../sim/python/bindings/*)
foreach(binding IN LISTS bindings)
    want_includes_of(${binding})
endforeach()

set(installed)
while(wanted)
    list(POP_FRONT wanted header)
    if(header IN_LIST installed)
        continue()
    endif()
    list(APPEND installed ${header})

    file(GLOB path ${CMAKE_CURRENT_LIST_DIR}/../framework/tactus/${header} ${CMAKE_CURRENT_LIST_DIR}/../sim/*/tactus/${header})
    cmake_path(GET header PARENT_PATH folder)
    cmake_path(ABSOLUTE_PATH tactus_include_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE destination)
    file(INSTALL ${path} DESTINATION ${destination}/tactus/${folder})
    want_includes_of(${path})
endwhile()
