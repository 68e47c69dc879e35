scheelite_python_test(test_inputs.py)
scheelite_python_test(test_page.py)
scheelite_python_test(test_reading.py)
