# Makes the builds of `./run identity` as cheap as they can be. Only the framework and the scenes decide the bits, so only
# they are fully optimised.
set(TACTUS_WHOLE_UNITS ON)

# MinGW's linker takes minutes over the many small functions that -O0 leaves.
set(least_work $<IF:$<PLATFORM_ID:Windows>,-O1,-O0>)
cmake_language(DEFER CALL target_compile_options tactus_session PRIVATE ${least_work})
cmake_language(DEFER CALL target_compile_options tactus_sim PRIVATE ${least_work})
