add_executable(cut_run cut_run.c cut_host.c)
target_link_libraries(cut_run simfabric_core)
set_target_properties(cut_run PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

set(check ${SCHEELITE_PYTHON} check_engines.py ${PROJECT_BINARY_DIR}/bin --keep ${CMAKE_CURRENT_BINARY_DIR})
# tests/sim/test_shortcuts.py reaches the shortcuts that these fabrics do not.
set(routers --reach channel flow_to_one flow_to_many tie worm restart feed drain wire)

scheelite_test(default_engine COMMAND ${check} --engines default --count 150 ${routers})
scheelite_test(threads COMMAND ${check} --engines threads --first 150 --count 75 ${routers} LABELS threads)
scheelite_test(cuts COMMAND ${check} --engines cuts --first 275 --count 150 ${routers})
scheelite_test(cuts_on_threads COMMAND ${check} --engines thread-cuts --first 425 --count 50 LABELS threads)
scheelite_test(pauses COMMAND ${check} --engines pauses --first 475 --count 100 --reach feed drain wire)
scheelite_test(pauses_on_threads COMMAND ${check} --engines thread-pauses --first 575 --count 50 LABELS threads)
# The MPI library keeps memory to the end, which a sanitizer would take for our leak.
scheelite_test(ranks COMMAND ${check} --engines ranks rank-cuts rank-pauses --first 225 --count 50
               LABELS unsanitized)
