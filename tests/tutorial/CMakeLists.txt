scheelite_python_test(test_lesson07.py)
scheelite_python_test(test_lessons.py LABELS unsanitized)
