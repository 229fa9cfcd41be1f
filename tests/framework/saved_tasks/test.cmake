tactus_add_test(saved_tasks tactus::sim)
tactus_part_long_test(saved_tasks)

foreach(example "boss_rewound;fight" "crates;yard")
    list(POP_FRONT example name scene)
    add_test(NAME rewinds_${name} COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/rewinds.sh $<TARGET_FILE:example_${name}> ${scene}
        ${PROJECT_SOURCE_DIR}/examples/keys.txt)
    set_tests_properties(rewinds_${name} PROPERTIES LABELS example)
endforeach()
