tactus_add_test(batch tactus::sim)
