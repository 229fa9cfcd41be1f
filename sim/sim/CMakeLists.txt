find_package(CLI11 2.1 REQUIRED)
tactus_add_library(sim)
target_link_libraries(tactus_sim
    PUBLIC tactus::session Threads::Threads "$<$<PLATFORM_ID:Windows>:ws2_32;mswsock;winmm;shell32>"
    PRIVATE fmt::fmt PkgConfig::tactus_utf8proc)
tactus_use_headers(tactus_sim CLI11::CLI11)

# Without OpenSSL, the flags for TLS are refused. A cross build would find this machine's, unless it is told where to look.
if(NOT CMAKE_CROSSCOMPILING OR OPENSSL_ROOT_DIR)
    find_package(OpenSSL 1.1.1)
endif()
if(OPENSSL_FOUND)
    target_link_libraries(tactus_sim PRIVATE OpenSSL::SSL $<$<PLATFORM_ID:Windows>:crypt32>)
    set_target_properties(tactus_sim PROPERTIES TACTUS_HAS_TLS TRUE)
    set_source_files_properties(tactus/sockets/tls.cpp PROPERTIES COMPILE_DEFINITIONS TACTUS_TLS)
endif()

# CLI11, Beast and Asio's TLS each take as long to compile as the rest of their folder, and change far less often.
set_source_files_properties(tactus/cli/command_line.cpp tactus/sockets/tls.cpp tactus/sockets/websocket.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
