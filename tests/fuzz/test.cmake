# Each NAME.cpp here is a libFuzzer program, fuzz_NAME, and a test that runs it briefly. It may have words to try in
# NAME.dict. For a longer run: build/sanitize/bin/fuzz_NAME -max_total_time=600
if(TACTUS_FUZZ)
    file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
    foreach(library tactus_framework tactus_session tactus_sim)
        target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()

    foreach(source IN LISTS fuzz_sources)
        cmake_path(GET source STEM name)
        add_executable(fuzz_${name} ${source})
        target_include_directories(fuzz_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
        target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        target_link_libraries(fuzz_${name} PRIVATE tactus::sim)

        # libFuzzer writes what it finds to the first folder, which keeps it out of the sources.
        set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
        file(MAKE_DIRECTORY ${corpus})
        file(GLOB dictionary CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${name}.dict)
        list(TRANSFORM dictionary PREPEND -dict=)
        add_test(NAME fuzz_${name}
            COMMAND fuzz_${name} -max_total_time=8 -seed=1 -timeout=60 -verbosity=0 ${dictionary} ${corpus})
    endforeach()
endif()
