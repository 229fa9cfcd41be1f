# What the browser page asks of a game. Outside Emscripten it is built only for its tests.
tactus_add_library(page EXCLUDE_FROM_ALL)
target_link_libraries(tactus_page PUBLIC tactus::session PRIVATE fmt::fmt)

if(EMSCRIPTEN)
    add_subdirectory(browser)
endif()
