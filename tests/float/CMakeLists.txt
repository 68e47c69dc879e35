scheelite_c_test(test_float.c exact.c ../isa/samples.c)
