// Text files as people save them, and places in them.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct Diagnostics Diagnostics;

enum { SOURCE_MAX_BYTES = 16 << 20 };

// `text` is valid UTF-8 with no NUL inside, and is terminated. The byte-order mark is gone, UTF-16 is
// converted, every line ends in one LF, and no-break spaces are plain ones.
typedef struct Source {
  const char *path, *text;
  size_t length;
  VEC(uint32_t) line_starts;
} Source;

// A zeroed Location is nowhere.
typedef struct Location {
  const Source *source;
  uint32_t offset;
} Location;

// Both return NULL after an error. `from` is the place that asked for the file, if any.
Source *source_read(Arena *arena, Diagnostics *diagnostics, const char *path, Location from);
Source *source_from_bytes(Arena *arena, Diagnostics *diagnostics, const char *path, const void *bytes,
                          size_t length);
// The same for data in text, whose limit is 1 GiB.
Source *source_from_large_bytes(Arena *arena, Diagnostics *diagnostics, const char *path, const void *bytes,
                                size_t length);

// Both count from 1, columns in characters; nowhere gives 0.
int location_line(Location at);
int location_column(Location at);
// The place of a line and column that another tool reported.
Location source_location(const Source *source, int line, int column);
