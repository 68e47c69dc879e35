scheelite_tool(scheelite-lsp carbide_core paint_core testrc_core)
