set(check ${SCHEELITE_PYTHON} check_engines.py ${PROJECT_BINARY_DIR}/bin --keep ${CMAKE_CURRENT_BINARY_DIR})

scheelite_test(default_engine COMMAND ${check} --engines default --count 150)
# Seed 9182 flips a switch while a multicast wavelet is part delivered. It does so only with today's generator.
scheelite_test(flip_during_multicast COMMAND ${check} --engines default --first 9182 --count 1)
scheelite_test(threads COMMAND ${check} --engines threads --first 150 --count 75 LABELS threads)
if(TARGET simfabric_ranks)
  find_program(SCHEELITE_MPIRUN mpirun)
endif()
# The MPI library keeps memory to the end, which a sanitizer would take for our leak.
if(SCHEELITE_MPIRUN)
  scheelite_test(ranks COMMAND ${check} --engines ranks --mpirun ${SCHEELITE_MPIRUN} --first 225 --count 50
                 LABELS unsanitized)
endif()
