// The axes of a symbol: those of its region's tiles, then its dimensions, then the words of an element.
#pragma once

#include "image/region.h"

// The distinct columns, or rows, that a region occupies.
typedef struct Spread {
  uint32_t first, count; // `first` is a coordinate
  uint32_t step;         // 0 if they are not evenly spaced
} Spread;

typedef struct Footprint {
  Spread columns, rows;
  uint64_t tile_count;
} Footprint;

// The region must have a tile.
Footprint region_footprint(const Image *image, const ImageRegion *region);

static inline bool footprint_is_grid(const Footprint *footprint) {
  return (uint64_t)footprint->columns.count * footprint->rows.count == footprint->tile_count;
}

typedef enum AxisKind { AXIS_TILE, AXIS_DIMENSION, AXIS_WORD } AxisKind;

typedef struct Axis {
  const char *name;     // unlike that of any other axis that the map shows
  const char *declared; // the name before it was made so
  AxisKind kind;
  uint64_t size;
  uint64_t stride; // in words, within the symbol's blob
  bool shown;      // the map leaves out a tile axis or `_word` of size 1
} Axis;

enum { MAX_AXES = 2 + MAX_DIMENSIONS + 1 };

// Outermost first. The last is always `_word`.
typedef struct Axes {
  Axis items[MAX_AXES];
  size_t count;
} Axes;

Axes symbol_axes(const Symbol *symbol, const Footprint *footprint, Arena *arena);
// Appends `y<4 x<6 n<8`.
void axes_format(const Axes *axes, Text *text);
