# Gives a target every .cpp file under the folders. A folder is compiled as one unit, because parsing Eigen, Asio and
# Boost.Test costs more than our own code does. With TACTUS_WHOLE_UNITS a target is one unit altogether, which is the
# least work for a build that is made only once.
function(tactus_add_folders target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH parent)
            cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
            string(MAKE_C_IDENTIFIER ${parent} group)
            # The macros of windows.h must not reach the folders that do not ask for it.
            if(TACTUS_WHOLE_UNITS AND NOT (WIN32 AND target STREQUAL tactus_sim))
                set(group ${target})
            endif()
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TACTUS_UNITY} UNITY_BUILD_MODE GROUP)
    # g++ takes each source of such a unit for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# For a header-only library that the target's users then need not have.
function(tactus_use_headers target library)
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

# Lets a static library be linked into a shared one, and still inline its own functions.
function(tactus_link_anywhere target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()

function(tactus_strict_warnings target)
    if(TACTUS_STRICT)
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wold-style-cast -Wnon-virtual-dtor
            -Woverloaded-virtual -Werror
            # g++ 12 reports overlaps that cannot happen in std::string's own code.
            $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local -Wno-restrict>)
    endif()
endfunction()

# Lets a target write `#include "NAME.inc"` where it wants the text of the file NAME as a string literal.
function(tactus_embed_text target)
    foreach(path IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH path)
        cmake_path(RELATIVE_PATH path OUTPUT_VARIABLE name)
        file(READ ${path} text)
        file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
