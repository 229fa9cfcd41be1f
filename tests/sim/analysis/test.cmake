tactus_add_test(analysis tactus::sim)

tactus_part_long_test(analysis)
