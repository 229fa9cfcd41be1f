# Fails if any of FILES, which are objects or libraries, calls a libm function whose result differs between systems.
#   cmake -DFILES="a.o;b.a" [-DNM=nm] -P check_libm.cmake
if(NOT NM)
    set(NM nm)
endif()
# A precompiled header is listed among a target's objects.
list(FILTER FILES EXCLUDE REGEX "\\.[gp]ch$")
if(NOT FILES)
    message(FATAL_ERROR "there are no files to check")
endif()
execute_process(COMMAND ${NM} -A -u ${FILES} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)

set(unsafe "c?a?(sin|cos|tan)h?|sincos|atan2|c?exp|exp2|exp10|expm1|c?log|log2|log10|log1p|c?pow|cbrt|hypot")
string(APPEND unsafe "|cabs|carg|csqrt|fma|erfc?|[lt]gamma|[jy][01n]")
string(REGEX MATCHALL "[^\n]* U _*(${unsafe})[fl]?(_finite)?(@[^\n]*)?\n" calls "${symbols}")
if(calls)
    list(TRANSFORM calls REPLACE "^[^\n]*/([^/]*): +U " "  \\1 calls ")
    list(JOIN calls "" calls)
    message(FATAL_ERROR "These differ between systems. Use tactus's Sin, Exp, Pow, Slerp and so on:\n${calls}")
endif()
