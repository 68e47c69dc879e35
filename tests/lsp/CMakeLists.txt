foreach(part protocol messages navigation hover completion neovim)
  scheelite_python_test(test_${part}.py)
endforeach()
# A sanitizer keeps freed memory, so the server's size would say nothing.
scheelite_python_test(test_memory.py LABELS unsanitized)
