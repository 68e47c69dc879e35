scheelite_tool(asm)
