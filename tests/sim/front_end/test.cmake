tactus_add_test(front_end tactus::sim)
