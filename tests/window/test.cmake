if(TARGET example_window)
    find_package(SDL2 REQUIRED)
    tactus_strict_warnings(example_window)
    add_executable(test_window window/window_test.cpp)
    target_include_directories(test_window PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(test_window PRIVATE tactus_test_main tactus::sim SDL2::SDL2test SDL2::SDL2)
    target_compile_options(test_window PRIVATE -O0)
    target_link_options(test_window PRIVATE
        LINKER:--wrap=SDL_GetRendererOutputSize,--wrap=SDL_QueueAudio,--wrap=SDL_RenderPresent)
    # A server that resets when a test closes its window would refuse the next.
    add_test(NAME window
        COMMAND xvfb-run --auto-servernum "--server-args=-noreset -screen 0 1024x768x24" $<TARGET_FILE:test_window>)
    # SDL leaves D-Bus's memory behind when it quits.
    set_tests_properties(window PROPERTIES ENVIRONMENT
        "SDL_VIDEODRIVER=x11;SDL_AUDIODRIVER=dummy;SDL_RENDER_DRIVER=software;SDL_FRAMEBUFFER_ACCELERATION=0;\
SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS=1;ASAN_OPTIONS=detect_leaks=0")
endif()
