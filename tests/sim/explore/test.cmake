tactus_add_test(explore tactus::sim)
tactus_part_long_test(explore)
