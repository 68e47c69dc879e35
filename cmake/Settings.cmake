# Compiler flags, dependencies and the helpers that every part's CMakeLists.txt uses.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(SCHEELITE_WERROR "Make the compiler's warnings errors" ON)
if(SCHEELITE_WERROR)
  add_compile_options(-Werror)
endif()

set(SCHEELITE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
if(SCHEELITE_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
  add_compile_options(-fsanitize=${SCHEELITE_SANITIZE} -fno-sanitize-recover=all)
  # Only programs get the runtime, and they export it to the modules that they load.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -fsanitize=${SCHEELITE_SANITIZE} -rdynamic")
  # Much of the tests' time goes in starting and ending tools. Shared runtimes, each with megabytes for the
  # leak check to scan, and relocation would add about 40% to that. Clang's runtimes are always static.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    string(APPEND CMAKE_EXE_LINKER_FLAGS " -static-libasan -static-libubsan -static-libtsan -no-pie")
  endif()
endif()

# Exact floats need every product rounded where the source rounds it.
add_compile_options(-Wall -Wextra -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR}/lib)

find_package(FLEX REQUIRED)
find_package(BISON 3.6 REQUIRED)
find_package(Threads REQUIRED)

# Sets `out` to the C files in and below `folder`, less any main.c.
function(scheelite_sources out folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER found EXCLUDE REGEX "/main\\.c$")
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# A tool is a library of the current folder, which tests and fuzzers link too, and a main.c.
function(scheelite_tool name)
  scheelite_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/parse.y)
    bison_target(${name}_parser parse.y ${CMAKE_CURRENT_BINARY_DIR}/parse.c
                 DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/parse.h)
    flex_target(${name}_scanner lex.l ${CMAKE_CURRENT_BINARY_DIR}/lex.c
                DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/lex.h)
    add_flex_bison_dependency(${name}_scanner ${name}_parser)
    list(APPEND sources ${BISON_${name}_parser_OUTPUTS} ${FLEX_${name}_scanner_OUTPUTS})
  endif()
  add_library(${name}_core STATIC ${sources})
  target_include_directories(${name}_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${name}_core SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_core PUBLIC scheelite ${ARGN})
  add_executable(${name} main.c)
  target_link_libraries(${name} ${name}_core)
  install(TARGETS ${name} DESTINATION bin)
endfunction()
