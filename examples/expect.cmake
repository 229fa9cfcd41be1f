# Runs a command, which must both succeed and print a match for a pattern. CTest alone would check only one of the two.
# usage: cmake -DPATTERN=regex "-DCOMMAND=program;argument..." -P expect.cmake
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status EQUAL 0)
    message(FATAL_ERROR "it ended with ${status}:\n${output}")
elseif(NOT output MATCHES "${PATTERN}")
    message(FATAL_ERROR "it printed no match for ${PATTERN}:\n${output}")
endif()
