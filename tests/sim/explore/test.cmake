tactus_add_test(explore tactus::sim)
