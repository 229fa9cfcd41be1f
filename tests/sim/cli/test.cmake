find_package(nlohmann_json 3 REQUIRED)
tactus_add_test(cli tactus::sim nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE TACTUS_PROGRAM="$<TARGET_FILE:tactus>")
add_dependencies(test_cli tactus)

add_test(NAME cli_files COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/files.sh $<TARGET_FILE:tactus>)
add_test(NAME cli_long_script COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/long_script.sh $<TARGET_FILE:tactus>)
set_tests_properties(cli_long_script PROPERTIES LABELS long)

add_test(NAME cli_limits COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/limits.sh $<TARGET_FILE:tactus>)
# A sanitizer needs more address space than the test allows.
set_tests_properties(cli_limits PROPERTIES LABELS long)
