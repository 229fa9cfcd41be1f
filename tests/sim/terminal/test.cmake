find_package(PkgConfig REQUIRED)
pkg_check_modules(vterm REQUIRED IMPORTED_TARGET vterm)

add_executable(terminal_subject ${CMAKE_CURRENT_LIST_DIR}/subject.cc)
add_executable(reload_subject ${CMAKE_CURRENT_LIST_DIR}/reload_subject.cc)
foreach(subject terminal_subject reload_subject)
    target_link_libraries(${subject} PRIVATE tactus::sim)
    target_compile_options(${subject} PRIVATE -O0)
endforeach()

tactus_add_test(terminal tactus::sim PkgConfig::vterm)
add_dependencies(test_terminal terminal_subject reload_subject tactus)
target_compile_definitions(test_terminal PRIVATE PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_test(NAME terminal_stuck COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/stuck.sh $<TARGET_FILE:terminal_subject>)
