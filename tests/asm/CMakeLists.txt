scheelite_c_test(test_round_trip.c round_trip.c ../isa/samples.c LIBRARIES asm_core)
scheelite_python_test(test_asm.py)
