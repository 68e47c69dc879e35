# These test Tungsten code, by paths through the tools that the cases take too.
scheelite_python_test(test_scalar.py LABELS unsanitized)
scheelite_python_test(test_patterns.py LABELS unsanitized)
scheelite_python_test(test_collectives.py LABELS unsanitized)
