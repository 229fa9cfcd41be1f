tactus_add_test(experiments tactus::sim)
add_test(NAME control_study COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/study.sh $<TARGET_FILE:example_control_study>
    ${PROJECT_SOURCE_DIR})

set_tests_properties(control_study PROPERTIES LABELS example)
