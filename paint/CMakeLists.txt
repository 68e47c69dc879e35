scheelite_tool(paint Threads::Threads)
