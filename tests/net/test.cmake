tactus_add_test(net tactus::session)
add_test(NAME net_processes COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/processes.sh $<TARGET_FILE:tactus>)
