// Pieces of the JSON files that a run writes. They are printed as they are made, since a trace or a wafer's
// profile is too large to build as a tree.
#pragma once

#include "base/text.h"
#include "image/image.h"

// The tiles first + i * step, for i < count.
typedef struct TileRun {
  uint32_t first, count, step;
} TileRun;

// False if `tile`, which is past the run's last, does not continue it.
bool tile_run_extend(TileRun *run, uint32_t tile);
// In quotes. Bytes that are not UTF-8 are replaced.
const char *json_quoted(Arena *arena, const char *text);
// The keys that every format starts with, without braces.
const char *json_heading(Arena *arena, const char *format, const Image *image, uint64_t cycles);
