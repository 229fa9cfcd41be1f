include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tactus)

install(TARGETS tactus_framework tactus_session tactus_sim EXPORT tactusTargets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(CODE "set(tactus_include_folder \"${CMAKE_INSTALL_INCLUDEDIR}\")")
install(SCRIPT .cmake/install_headers.cmake)
install(EXPORT tactusTargets NAMESPACE tactus:: DESTINATION ${package_folder})

# No release breaks a program written for an earlier one.
write_basic_package_version_file(tactusConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
get_target_property(tactus_has_tls tactus_sim TACTUS_HAS_TLS)
configure_file(.cmake/tactusConfig.cmake.in tactusConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tactusConfig.cmake .cmake/dependencies.cmake .cmake/arithmetic.cmake .cmake/game_tests.cmake
    .cmake/game.cmake .cmake/embed_assets.cmake .cmake/check_libm.cmake .cmake/python.cmake .cmake/web.cmake ${PROJECT_BINARY_DIR}/tactusConfigVersion.cmake
    DESTINATION ${package_folder})
# Every source in this folder is compiled into a module, so none of an earlier release may be left there.
install(CODE "file(REMOVE_RECURSE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${package_folder}/python\")")
install(DIRECTORY sim/python DESTINATION ${package_folder} PATTERN __pycache__ EXCLUDE)

if(TARGET tactus)
    install(TARGETS tactus)
endif()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_CONTACT "The tactus project")
    set(CPACK_PACKAGE_DESCRIPTION ${PROJECT_DESCRIPTION})
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    # The -dev packages bring the shared libraries that the program needs.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libboost1.81-dev | libboost-dev (>= 1.81), libeigen3-dev, libfmt-dev, \
libutf8proc-dev, libxxhash-dev, libzstd-dev, libssl-dev, libstdc++6, pkgconf")
    include(CPack)
endif()
