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
scheelite_test(programs_under_debug COMMAND ${check} --debug --count 30)

math(EXPR count "${count} / 5")
set(check ${SCHEELITE_PYTHON} check_debugger.py ${PROJECT_BINARY_DIR}/bin --count ${count})
scheelite_test(locals COMMAND ${check})
scheelite_test(locals_under_debug COMMAND ${check} --debug --first ${count})
