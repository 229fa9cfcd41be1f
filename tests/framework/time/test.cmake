tactus_add_test(time tactus::framework)
