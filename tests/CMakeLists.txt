find_package(Boost 1.81 REQUIRED COMPONENTS unit_test_framework)

add_library(tactus_test_main OBJECT main.cpp)
target_link_libraries(tactus_test_main PUBLIC Boost::unit_test_framework)
target_include_directories(tactus_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# Makes one program, and one ctest test, of the folder whose test.cmake calls it. The other arguments are what it links.
function(tactus_add_test folder)
    add_executable(test_${folder})
    tactus_add_folders(test_${folder} ${CMAKE_CURRENT_LIST_DIR})
    target_link_libraries(test_${folder} PRIVATE tactus_test_main ${ARGN})
    # Optimising the tests' own code takes longer than running it.
    target_compile_options(test_${folder} PRIVATE -O0)
    add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

# Makes a test of their own of a folder's cases that are labelled long, which the stage `sanitize` leaves out.
function(tactus_part_long_test folder)
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT BOOST_TEST_RUN_FILTERS=!@long)
    add_test(NAME ${folder}_long COMMAND test_${folder} --run_test=@long)
    set_tests_properties(${folder}_long PROPERTIES LABELS long)
endfunction()

# A folder says what it needs in its own test.cmake.
file(GLOB test_lists CONFIGURE_DEPENDS */test.cmake */*/test.cmake)
foreach(test_list IN LISTS test_lists)
    include(${test_list})
endforeach()
