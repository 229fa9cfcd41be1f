tactus_add_test(host tactus::sim)
