scheelite_c_test(test_schedule.c LIBRARIES simfabric_core)
scheelite_python_test(test_timing.py)
scheelite_python_test(test_runs.py LABELS threads)
scheelite_python_test(test_shortcuts.py LABELS threads)
