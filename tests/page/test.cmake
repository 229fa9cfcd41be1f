tactus_add_test(page tactus::session)
