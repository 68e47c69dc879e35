foreach(test pieces files signals outputs ranks version1)
  scheelite_python_test(test_${test}.py)
endforeach()

if(TARGET simfabric_ranks)
  find_package(MPI COMPONENTS C QUIET)
  add_library(mpi_without_threads MODULE mpi_without_threads.c)
  target_link_libraries(mpi_without_threads PRIVATE MPI::MPI_C)
  set_target_properties(mpi_without_threads PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
endif()
