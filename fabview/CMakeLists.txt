file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
add_custom_command(OUTPUT template.c
                   COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUT=template.c
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
                   DEPENDS ${page_files} Embed.cmake VERBATIM)

scheelite_tool(fabview)
target_sources(fabview_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/template.c)
