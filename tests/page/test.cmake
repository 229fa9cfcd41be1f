tactus_add_test(page tactus::page)
tactus_part_long_test(page)
