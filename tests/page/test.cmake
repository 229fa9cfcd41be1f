tactus_add_test(page tactus::session)
tactus_part_long_test(page)
