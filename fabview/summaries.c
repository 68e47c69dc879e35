// Reduces each tile's array to two numbers, and packs them as exactly as there is room for.
#include "summaries.h"

#include "isa/element.h"
#include "pack.h"

#include <math.h>
#include <string.h>

// The first holds any element exactly, and the second about two digits of it.
enum { EXACT_BITS = 48, ROUGH_BITS = 20 };

static json_t *plane_of(const double *values, size_t tiles, int bits) {
  Arena scratch = {0};
  uint64_t *kept = ARENA_ARRAY(&scratch, uint64_t, tiles);
  for (size_t tile = 0; tile < tiles; tile++) {
    double value = isnan(values[tile]) ? NAN : values[tile];
    memcpy(&kept[tile], &value, sizeof value);
    kept[tile] = ((kept[tile] >> (63 - bits)) + 1) / 2;
  }
  json_t *plane = pack_plane(kept, tiles, tiles);
  json_object_set_new(plane, "count", json_integer((json_int_t)tiles));
  json_object_set_new(plane, "bits", json_integer(bits));
  json_object_set_new(plane, "isRough", json_boolean(bits == ROUGH_BITS));
  arena_free(&scratch);
  return plane;
}

static bool add_within(json_t *summaries, const char *key, json_t *plane, size_t most, size_t *bytes) {
  size_t size = json_string_length(json_object_get(plane, "code"));
  if (size <= most) {
    json_object_set(summaries, key, plane);
    *bytes -= size;
  }
  json_decref(plane);
  return size <= most;
}

json_t *summaries_of(const Symbol *symbol, const uint16_t *words, size_t tiles, size_t *bytes) {
  Arena scratch = {0};
  double *largest = ARENA_ARRAY(&scratch, double, tiles), *sums = ARENA_ARRAY(&scratch, double, tiles);
  int width = type_words(symbol->type);
  size_t stride = symbol_words(symbol);
  for (size_t tile = 0; tile < tiles; tile++) {
    largest[tile] = -INFINITY;
    for (size_t at = 0; at < stride; at += (size_t)width) {
      double value = element_to_double(symbol->type, element_load(words + tile * stride + at, width));
      if (value > largest[tile] || isnan(value)) largest[tile] = value;
      sums[tile] += value;
    }
  }

  // An exact `largest` must leave room for the sum.
  json_t *summaries = json_object();
  if (!add_within(summaries, "largest", plane_of(largest, tiles, EXACT_BITS), *bytes / 2, bytes))
    add_within(summaries, "largest", plane_of(largest, tiles, ROUGH_BITS), *bytes, bytes);
  if (!add_within(summaries, "sum", plane_of(sums, tiles, EXACT_BITS), *bytes, bytes))
    add_within(summaries, "sum", plane_of(sums, tiles, ROUGH_BITS), *bytes, bytes);
  arena_free(&scratch);
  return summaries;
}
