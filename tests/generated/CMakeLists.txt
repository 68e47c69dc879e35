add_executable(print_core print_core.c)
target_link_libraries(print_core scheelite)

scheelite_python_test(test_generator.py)
set(count 200)
if(SCHEELITE_SANITIZE)
  set(count 50)
endif()
set(check ${SCHEELITE_PYTHON} check_programs.py ${PROJECT_BINARY_DIR}/bin --count ${count}
          --cases ${CMAKE_CURRENT_BINARY_DIR})
scheelite_test(programs COMMAND ${check})
scheelite_test(programs_under_vendor COMMAND ${check} --vendor)
