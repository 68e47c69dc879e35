// What the small tools share: their start and end, and the terms `image=`, `map=` and `symbol=`.
#pragma once

#include "base/terms.h"
#include "image/map.h"

typedef struct Tool {
  Arena arena;
  Diagnostics diagnostics;
  Terms terms;
  Image image;
} Tool;

// `run` returns the exit status. A failed write to the standard output fails the tool.
int tool_main(const ToolSpec *spec, int argc, char **argv, int (*run)(Tool *tool));

static inline int tool_status(bool ok) {
  return ok ? EXIT_OK : EXIT_FAILED;
}

// NULL if the term is absent or empty, as it is when a Makefile's variable is unset.
const char *tool_term(const Tool *tool, const char *key);
// Reads the image that the term `key` names.
bool tool_read_image(Tool *tool, const char *key);
// What `map=` lists, once checked against the image; without that term, all that the image has.
bool tool_read_map(Tool *tool, Map *map);
// The file that the symbols come from, for messages.
const char *tool_map_path(const Tool *tool);
// Reads the image and the map, and finds `symbol=`. NULL after an error.
const MapEntry *tool_find_symbol(Tool *tool);
