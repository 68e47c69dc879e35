add_library(tools_core STATIC copy.c order.c tool.c)
target_link_libraries(tools_core PUBLIC scheelite)

foreach(tool elfmi fcmp mielf miget milink miset weight)
  add_executable(${tool} ${tool}.c)
  target_link_libraries(${tool} tools_core)
  install(TARGETS ${tool} DESTINATION bin)
endforeach()
