# Expressions are read by Tungsten's own parser.
scheelite_tool(fabdb simfabric_core carbide_core edit)
