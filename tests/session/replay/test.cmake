tactus_add_test(replay tactus::sim)
