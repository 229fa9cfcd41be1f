tactus_add_test(formats tactus_scenes tactus::sim)
target_compile_definitions(test_formats PRIVATE FORMATS_FOLDER="${CMAKE_CURRENT_LIST_DIR}/")
