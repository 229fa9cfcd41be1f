tactus_add_test(core tactus::framework)
