scheelite_tool(carbide Threads::Threads)
