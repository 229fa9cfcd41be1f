tactus_add_test(canvas tactus::framework PkgConfig::tactus_utf8proc)
