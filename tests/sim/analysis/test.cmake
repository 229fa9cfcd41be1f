tactus_add_test(analysis tactus::sim)
