# What `./run identity` builds. They need no Boost.Test, which some of its targets lack.
file(GLOB identity_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cc)
add_executable(identity EXCLUDE_FROM_ALL ${identity_sources})
target_link_libraries(identity PRIVATE tactus_scenes tactus::session)

if(WIN32)
    add_executable(terminal_subject EXCLUDE_FROM_ALL tests/sim/terminal/subject.cc)
    target_link_libraries(terminal_subject PRIVATE tactus::sim)
    add_executable(windows_tests EXCLUDE_FROM_ALL tests/sim/terminal/windows_tests.cc)
    target_compile_features(windows_tests PRIVATE cxx_std_20)
    add_dependencies(windows_tests terminal_subject)
    set_target_properties(terminal_subject windows_tests PROPERTIES COMPILE_OPTIONS -O1)
endif()
