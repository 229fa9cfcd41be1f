tactus_add_test(tasks tactus::framework)
