tactus_add_test(state tactus::framework)

add_test(NAME state_refused_fields
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/framework
        "-I$<JOIN:$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
        ${CMAKE_CURRENT_LIST_DIR}/refused_fields.cc
    COMMAND_EXPAND_LISTS)
set(pointer_error "error: [^\n]*A pointer or a view cannot be state: an address differs")
set(unordered_error "error: [^\n]*An unordered container cannot be state: its order differs")
set_tests_properties(state_refused_fields PROPERTIES PASS_REGULAR_EXPRESSION
    "${pointer_error}.*${unordered_error};${unordered_error}.*${pointer_error}")

add_test(NAME state_refused_instance
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/framework
        "-I$<JOIN:$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
        ${CMAKE_CURRENT_LIST_DIR}/refused_fields.cc
    COMMAND_EXPAND_LISTS)
set_tests_properties(state_refused_instance PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*Call it in Awake")
