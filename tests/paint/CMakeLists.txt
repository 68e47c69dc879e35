scheelite_c_test(test_regions.c LIBRARIES paint_core)
foreach(topic language geometry transports following banks vendor limits build outputs)
  scheelite_python_test(test_${topic}.py)
endforeach()
