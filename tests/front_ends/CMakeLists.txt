scheelite_c_test(test_tungsten.c editor.c LIBRARIES carbide_core)
# Whole archives, so that any name which two of them define fails the link.
scheelite_c_test(test_together.c editor.c
                 LIBRARIES -Wl,--whole-archive carbide_core paint_core asm_core scheelite -Wl,--no-whole-archive)
scheelite_test(no_exit COMMAND ${SCHEELITE_PYTHON} check_no_exit.py ${CMAKE_NM} $<TARGET_FILE:scheelite>
                               $<TARGET_FILE:carbide_core> $<TARGET_FILE:paint_core> $<TARGET_FILE:asm_core>
                               $<TARGET_FILE:simfabric_core>)
