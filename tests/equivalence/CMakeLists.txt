set(check ${SCHEELITE_PYTHON} check_engines.py ${PROJECT_BINARY_DIR}/bin --keep ${CMAKE_CURRENT_BINARY_DIR})

scheelite_test(default_engine COMMAND ${check} --engines default --count 150)
scheelite_test(threads COMMAND ${check} --engines threads --first 150 --count 75 LABELS threads)
