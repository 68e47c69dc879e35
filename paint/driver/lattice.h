// Covering a region's tiles with few lattices.
#pragma once

#include "image/image.h"
#include "layout/line.h"

typedef struct Covered {
  Lattice tiles;
  const void *value;
} Covered;

typedef VEC(Covered) Cover;

// `rows` is a line of lines. Each cell with a value is in exactly one lattice, whose cells all have that
// value.
Cover cover_with_lattices(Arena *arena, const Line *rows);
