# Part of scenes/page, and so built only by Emscripten. The tests beside it are run by `./run web --test`.
add_executable(subject subject.cc)
target_link_libraries(subject PRIVATE tactus::sim)
tactus_add_web(subject)
