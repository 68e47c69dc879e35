foreach(test symbols maps npy text_data copying fcmp)
  scheelite_python_test(test_${test}.py)
endforeach()
scheelite_python_test(test_host_memory.py LABELS unsanitized)
