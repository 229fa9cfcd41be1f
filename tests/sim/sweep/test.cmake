tactus_add_test(sweep tactus::sim)
add_test(NAME sweep_processes COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/processes.sh $<TARGET_FILE:tactus>
    ${PROJECT_SOURCE_DIR}/examples/sweep_parallel.sh)
add_test(NAME sweep_slurm COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/slurm.sh ${PROJECT_SOURCE_DIR}/examples/sweep_slurm.sh)
