scheelite_python_test(test_scalar.py)
