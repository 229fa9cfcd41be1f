# For the projects that use tactus. Python, NumPy and nanobind are looked for only when a module is added.

# tactus_add_python_module(NAME SOURCE...) adds the target NAME, which builds the package NAME in python/ under the
# current binary folder. One of the sources holds TACTUS_PYTHON(NAME, ...). Under scikit-build-core it is also installed.
function(tactus_add_python_module name)
    if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
        message(FATAL_ERROR "Python could not import a module named \"${name}\": use letters, digits and _")
    endif()
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
        OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    find_package(nanobind 2.4 CONFIG QUIET HINTS ${nanobind_folder})
    if(NOT nanobind_FOUND)
        message(FATAL_ERROR "${Python_EXECUTABLE} needs nanobind 2.4 or later: install it with pip or conda")
    endif()

    set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/python)
    if(NOT EXISTS ${sources})
        set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../sim/python)
    endif()
    set(package ${CMAKE_CURRENT_BINARY_DIR}/python/${name})

    # A domain of its own lets two games be imported together. The game is optimised as its program is, not for size.
    nanobind_add_module(${name} NB_DOMAIN ${name} NOMINSIZE NOSTRIP PROTECT_STACK NB_SUPPRESS_WARNINGS
        ${ARGN} ${sources}/entry.cpp)
    target_compile_definitions(${name} PRIVATE TACTUS_PYTHON_MODULE="${name}")
    # The empty expression keeps a generator of several configurations from adding a folder.
    set_target_properties(${name} PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}$<0:>)
    target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

    if(NOT TARGET tactus_python_bindings)
        file(GLOB bindings ${sources}/bindings/*.cpp)
        add_library(tactus_python_bindings STATIC EXCLUDE_FROM_ALL ${bindings})
        set_target_properties(tactus_python_bindings PROPERTIES
            UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
        target_link_libraries(tactus_python_bindings PUBLIC tactus::sim nanobind-static)
        target_include_directories(tactus_python_bindings SYSTEM PUBLIC ${Python_NumPy_INCLUDE_DIRS})
    endif()
    target_link_libraries(${name} PRIVATE tactus_python_bindings)

    file(GLOB files RELATIVE ${sources}/package ${sources}/package/*.py ${sources}/package/*.pyi ${sources}/package/py.typed)
    foreach(file IN LISTS files)
        configure_file(${sources}/package/${file} ${package}/${file} COPYONLY)
        if(SKBUILD)
            install(FILES ${package}/${file} DESTINATION ${name} COMPONENT python)
        endif()
    endforeach()
    if(SKBUILD)
        install(TARGETS ${name} LIBRARY DESTINATION ${name} COMPONENT python)
    endif()
endfunction()
