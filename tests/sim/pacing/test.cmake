tactus_add_test(pacing tactus::sim)
