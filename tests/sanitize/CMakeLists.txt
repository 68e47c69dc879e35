scheelite_python_test(test_findings.py)
scheelite_python_test(test_ways.py)
scheelite_python_test(test_quiet.py LABELS unsanitized)
