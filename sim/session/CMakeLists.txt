tactus_add_library(session)
target_link_libraries(tactus_session PUBLIC tactus::framework PRIVATE fmt::fmt PkgConfig::tactus_zstd)
