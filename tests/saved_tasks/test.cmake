tactus_add_test(saved_tasks tactus::sim)
set_tests_properties(saved_tasks PROPERTIES ENVIRONMENT BOOST_TEST_RUN_FILTERS=!@long)
add_test(NAME saved_tasks_long COMMAND test_saved_tasks --run_test=@long)
set_tests_properties(saved_tasks_long PROPERTIES LABELS long)

foreach(example "boss_rewound;fight" "crates;yard")
    list(POP_FRONT example name scene)
    add_test(NAME rewinds_${name} COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/rewinds.sh $<TARGET_FILE:example_${name}> ${scene}
        ${PROJECT_SOURCE_DIR}/examples/keys.txt)
endforeach()
