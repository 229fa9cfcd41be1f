# tactus_add_library(NAME FOLDER...) makes tactus::NAME of those folders of tactus/.
function(tactus_add_library name)
    list(TRANSFORM ARGN PREPEND tactus/)
    add_library(tactus_${name} STATIC)
    add_library(tactus::${name} ALIAS tactus_${name})
    set_target_properties(tactus_${name} PROPERTIES EXPORT_NAME ${name})
    tactus_add_folders(tactus_${name} ${ARGN})
    tactus_strict_warnings(tactus_${name})
    tactus_link_anywhere(tactus_${name})
    target_include_directories(tactus_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    target_compile_definitions(tactus_${name} PRIVATE TACTUS_VERSION="${PROJECT_VERSION}")
endfunction()

tactus_add_library(session frames replay net session page batch)
target_link_libraries(tactus_session PUBLIC tactus::framework PRIVATE fmt::fmt PkgConfig::tactus_zstd)

if(EMSCRIPTEN)
    add_subdirectory(browser)
    return()
endif()

find_package(CLI11 2.1 REQUIRED)
tactus_add_library(sim pacing files process sockets terminal analysis sweep cli)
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
    set(tactus_has_tls TRUE PARENT_SCOPE)
    set_source_files_properties(tactus/sockets/tls.cpp PROPERTIES COMPILE_DEFINITIONS TACTUS_TLS)
endif()

# CLI11 and Asio's TLS each take as long to compile as the rest of their folder, and change far less often.
set_source_files_properties(tactus/cli/command_line.cpp tactus/sockets/tls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
