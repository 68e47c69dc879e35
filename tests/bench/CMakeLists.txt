scheelite_python_test(test_benchmarks.py)
scheelite_test(calibration COMMAND ${SCHEELITE_PYTHON} ${PROJECT_SOURCE_DIR}/bench/calibrate/run
                                   ${PROJECT_BINARY_DIR}/bin)
