foreach(test log ports codes journal profile trace)
  scheelite_python_test(test_${test}.py)
endforeach()
