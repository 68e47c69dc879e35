# These are whole programs at their real sizes.
scheelite_python_test(test_examples.py LABELS unsanitized)
