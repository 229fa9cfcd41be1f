# Each example is a whole program. Those with a Main are run with a script; the others check themselves.

set_directory_properties(PROPERTIES LABELS example)

# tactus_add_example(NAME [RUN arguments...] [EXPECT pattern])
function(tactus_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 example "" EXPECT RUN)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE tactus::sim)
    tactus_strict_warnings(example_${name})
    # Optimising them takes longer than running them.
    target_compile_options(example_${name} PRIVATE -O0)
    add_test(NAME example_${name} COMMAND ${CMAKE_COMMAND} "-DPATTERN=${example_EXPECT}"
        "-DCOMMAND=$<TARGET_FILE:example_${name}>;${example_RUN}" -P ${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake)
endfunction()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
# 24 steps after a jump at 6 m/s: 0.4 s × 6 m/s - 9.81 m/s² × (24 × 25 / 2) / 3600 s².
tactus_add_example(hop RUN run hop --inputs ${here}/keys.txt --for 1.4s EXPECT "height = 1\\.582(5|4999)")
tactus_add_example(switching_scenes RUN run title --inputs ${here}/keys.txt --for 5s EXPECT "\"result\".*taps = 1\n")
tactus_add_example(pause_menu RUN run game --inputs ${here}/keys.txt --for 3s --screen EXPECT "1 s played.*paused for 2 s")
tactus_add_example(boss_entrance RUN run fight --for 4s EXPECT "Gameplay: 156, UI: 120")
tactus_add_example(boss_rewound RUN run fight --for 4s EXPECT "Gameplay: 156, UI: 120")
find_package(box2d 2.4 REQUIRED)
tactus_add_example(crates RUN run yard --for 2s --screen EXPECT "5 crates")
target_link_libraries(example_crates PRIVATE box2d::box2d)
tactus_add_example(own_clock RUN run chase --inputs ${here}/keys.txt --for 3s --screen EXPECT "ran 30 m.*ran 15 m")
tactus_add_example(rewind)
tactus_add_example(controller RUN ${CMAKE_CURRENT_BINARY_DIR}/controller.csv)
tactus_add_example(control_study RUN run loop --for 1s)
tactus_add_example(own_front_end RUN play race --record ${CMAKE_CURRENT_BINARY_DIR}/race.tactus
    EXPECT " ms: [0-9]+ m [0-9]+ m [0-9]+ m\n.*recorded to")
tactus_add_example(online RUN ${CMAKE_CURRENT_BINARY_DIR}/online.tactus EXPECT "2 taps")
tactus_add_example(own_loop)
tactus_add_example(own_server)
tactus_add_example(own_transport)

# Given a copy of tactus that is already there, the starter looks for no other.
add_subdirectory(starter)
add_subdirectory(window)
