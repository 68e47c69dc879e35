scheelite_python_test(test_lesson07.py LABELS unsanitized)
scheelite_python_test(test_lessons.py LONG LABELS unsanitized)
