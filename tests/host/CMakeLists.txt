scheelite_c_test(test_streams.c)
scheelite_python_test(test_ports.py)
scheelite_python_test(test_port_files.py)
