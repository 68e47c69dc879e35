scheelite_tool(testrc)
