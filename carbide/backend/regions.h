// Routines cut into regions: each innermost loop that keeps the core from start to end, and each other block.
#pragma once

#include "backend/mir.h"

typedef struct Region {
  const Routine *routine;
  Block **blocks;
  size_t count;
  Block *preheader; // for a loop: the only block that leads into it, itself in no such loop
} Region;

typedef VEC(Region) Regions;

// In layout order, routine by routine.
Regions find_regions(Backend *backend);
