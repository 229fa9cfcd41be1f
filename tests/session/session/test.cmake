tactus_add_test(session tactus::session)
