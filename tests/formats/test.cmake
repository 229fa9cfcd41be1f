tactus_add_test(formats tactus_scenes tactus::sim)
target_compile_definitions(test_formats PRIVATE FORMATS_FOLDER="${CMAKE_CURRENT_LIST_DIR}/")

add_executable(first_release_program ${CMAKE_CURRENT_LIST_DIR}/first_release_program.cc)
target_link_libraries(first_release_program PRIVATE tactus::sim)
target_compile_options(first_release_program PRIVATE -O0)
add_test(NAME first_release_program COMMAND first_release_program)
