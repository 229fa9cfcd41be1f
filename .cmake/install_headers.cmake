# Run at install time: installs the public headers and those they include, and no other.
cmake_minimum_required(VERSION 3.25)
set(wanted tactus.hpp main.hpp program.hpp analysis/check.hpp pacing/frame_source.hpp pacing/host.hpp pacing/pacing.hpp
    pacing/runner.hpp pacing/time_source.hpp replay/player.hpp replay/recorder.hpp replay/script.hpp replay/verdict.hpp
    scene/alarm.hpp scene/sequence.hpp session/front_end.hpp math/spatial_grid.hpp net/guest.hpp net/room.hpp
    process/thread_pool.hpp)
set(installed)
while(wanted)
    list(POP_FRONT wanted header)
    if(header IN_LIST installed)
        continue()
    endif()
    list(APPEND installed ${header})

    set(path ${CMAKE_CURRENT_LIST_DIR}/../framework/tactus/${header})
    if(NOT EXISTS ${path})
        set(path ${CMAKE_CURRENT_LIST_DIR}/../sim/tactus/${header})
    endif()
    cmake_path(GET header PARENT_PATH folder)
    cmake_path(ABSOLUTE_PATH tactus_include_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE destination)
    file(INSTALL ${path} DESTINATION ${destination}/tactus/${folder})

    file(STRINGS ${path} included REGEX "^#include <tactus/")
    list(TRANSFORM included REPLACE "^#include <tactus/([^>]+)>.*" "\\1")
    list(APPEND wanted ${included})
endwhile()
