tactus_add_test(net tactus::session)
set_tests_properties(net PROPERTIES ENVIRONMENT BOOST_TEST_RUN_FILTERS=!@long)
add_test(NAME net_long COMMAND test_net --run_test=@long)
set_tests_properties(net_long PROPERTIES LABELS long)

foreach(script processes tls)
    add_test(NAME net_${script} COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/${script}.sh $<TARGET_FILE:tactus>)
endforeach()
set_tests_properties(net_tls PROPERTIES SKIP_RETURN_CODE 77)
