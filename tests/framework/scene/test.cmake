tactus_add_test(scene tactus::framework)
