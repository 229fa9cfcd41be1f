tactus_add_test(parallel tactus_scenes tactus::sim)
