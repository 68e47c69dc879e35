scheelite_c_test(test_encoding.c samples.c)
scheelite_c_test(test_compute.c samples.c)
scheelite_c_test(test_fields.c)

add_executable(print_facts print_facts.c)
target_link_libraries(print_facts scheelite)
set_target_properties(print_facts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
scheelite_python_test(test_facts.py)
