scheelite_python_test(test_rows.py)
scheelite_python_test(test_pipeline.py)
scheelite_python_test(test_setup.py)
scheelite_python_test(test_install.py LABELS unsanitized)
