scheelite_tool(simfabric Threads::Threads ${CMAKE_DL_LIBS})
# A ring's 32-bit slots are read in place as runs of 16-bit words.
target_compile_options(simfabric_core PRIVATE -fno-strict-aliasing)

option(SCHEELITE_MPI "Let simfabric run on several ranks, if MPI is installed" ON)
if(SCHEELITE_MPI)
  find_package(MPI COMPONENTS C QUIET)
endif()
if(SCHEELITE_MPI AND MPI_C_FOUND)
  add_library(simfabric_ranks MODULE mpi/main.c)
  target_include_directories(simfabric_ranks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(simfabric_ranks PRIVATE MPI::MPI_C)
  set_target_properties(simfabric_ranks PROPERTIES PREFIX "" OUTPUT_NAME ranks
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/scheelite)
  add_dependencies(simfabric simfabric_ranks)
  install(TARGETS simfabric_ranks DESTINATION lib/scheelite)
endif()
