scheelite_tool(simfabric Threads::Threads ${CMAKE_DL_LIBS})
# Published scripts also call it by this name.
add_custom_command(TARGET simfabric POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink simfabric $<TARGET_FILE:simfabric>-sdk)
install(FILES $<TARGET_FILE:simfabric>-sdk DESTINATION bin)
# The fast engine is many small loops, and gains about a tenth from this.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT SCHEELITE_SANITIZE)
  target_compile_options(simfabric_core PRIVATE -O3)
endif()

# Only inline functions pass vectors (fast/lockstep/bits.h), so no calling convention is at stake.
target_compile_options(simfabric_core PRIVATE -Wno-psabi)

# The cycle of the routers in lockstep is built a second time, for a wide host (lib/isa/host.h).
add_library(simfabric_wide OBJECT fast/lockstep/tick.c)
target_include_directories(simfabric_wide PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(simfabric_wide PRIVATE TICK=tick_wide)
target_compile_options(simfabric_wide PRIVATE $<TARGET_PROPERTY:simfabric_core,COMPILE_OPTIONS>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(simfabric_wide PRIVATE -mavx2 -mbmi -mbmi2 -mpopcnt)
endif()
target_sources(simfabric_core PRIVATE $<TARGET_OBJECTS:simfabric_wide>)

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
