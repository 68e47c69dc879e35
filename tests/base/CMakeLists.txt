foreach(unit cgroup containers diagnostics file frames json_writer source text)
  scheelite_c_test(test_${unit}.c)
endforeach()
scheelite_python_test(test_terms.py)
# It tests the case runner, which skips some round trips under a sanitizer.
scheelite_python_test(test_harness.py LABELS unsanitized)
scheelite_python_test(test_skips.py)
