// What the JSON files of a run have in common. docs/observing.md has their formats.
#pragma once

#include "base/json_writer.h"
#include "image/image.h"

// The tiles first + i * step, for i < count.
typedef struct TileRun {
  uint32_t first, count, step;
} TileRun;

typedef VEC(TileRun) TileSet;

// False if `tile`, which is past the run's last, does not continue it.
bool tile_run_extend(TileRun *run, uint32_t tile);
// `tile` must be past the set's last.
void tile_set_add(Arena *arena, TileSet *set, uint32_t tile);

// Adds the keys that every format starts with to an object that has just begun.
void json_put_heading(JsonWriter *json, const char *format, const Image *image, uint64_t cycles);
// For text from the user's program or image. It is cleaned as it would be for the log.
void json_put_printable(JsonWriter *json, const char *key, const char *text);
// As its letter.
void json_put_port(JsonWriter *json, const char *key, Port port);
// Adds its three numbers to an array.
void json_put_tile_run(JsonWriter *json, TileRun run);
void json_put_tile_set(JsonWriter *json, const char *key, TileSet set);
