add_executable(print_core print_core.c)
target_link_libraries(print_core scheelite)

scheelite_python_test(test_generator.py)
scheelite_test(programs COMMAND ${SCHEELITE_PYTHON} check_programs.py ${PROJECT_BINARY_DIR}/bin --count 200
                                --cases ${CMAKE_CURRENT_BINARY_DIR})
scheelite_test(programs_under_vendor COMMAND ${SCHEELITE_PYTHON} check_programs.py ${PROJECT_BINARY_DIR}/bin
                                             --count 200 --vendor --cases ${CMAKE_CURRENT_BINARY_DIR})
