cmake_minimum_required(VERSION 3.16)
project(Scheelite VERSION 0.1.0 LANGUAGES C)

include(cmake/Settings.cmake)

foreach(part lib asm carbide paint sim fabview fabdb lsp tools tools/testrc)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

include(cmake/Install.cmake)

option(SCHEELITE_TESTS "Build the tests" ON)
if(SCHEELITE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
