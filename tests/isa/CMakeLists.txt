scheelite_c_test(test_encoding.c samples.c)
scheelite_c_test(test_compute.c samples.c)
