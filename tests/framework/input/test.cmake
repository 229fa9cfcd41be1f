tactus_add_test(input tactus::framework)
