# The compiler's part in getting the same bits everywhere. The build and the installed package both read this, so that
# the flags suit the compiler of the project that links tactus.

option(TACTUS_VECTORIZE "Let the compiler use vector instructions; turn it off to use FMA or AVX-512 intrinsics with g++" ON)

# Sets the variable to the flags under which no multiply and add are fused into one rounding.
function(tactus_unfused_flags variable)
    set(flags -ffp-contract=off)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # With that flag alone, the vectoriser of an older g++ still fuses. On x86-64 the instructions can be withheld.
        # Under the cost model that -O2 has by itself, few loops are vectorised.
        if(TACTUS_VECTORIZE AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
            list(APPEND flags -fvect-cost-model=dynamic)
        elseif(TACTUS_VECTORIZE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
            list(APPEND flags -mno-fma -mno-fma4 -mno-avx512f -fvect-cost-model=dynamic)
        else()
            list(APPEND flags -fno-tree-vectorize)
        endif()
    endif()
    set(${variable} ${flags} PARENT_SCOPE)
endfunction()
