tactus_add_test(net tactus::session)
tactus_part_long_test(net)

foreach(script link processes tls)
    add_test(NAME net_${script} COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/${script}.sh $<TARGET_FILE:tactus>)
endforeach()
set_tests_properties(net_tls PROPERTIES SKIP_RETURN_CODE 77)
