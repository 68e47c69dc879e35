// Routines cut into regions: each innermost loop that keeps the core from start to end, and each other block.
#pragma once

#include "backend/mir.h"

typedef struct CodeRegion {
  const Routine *routine;
  Block **blocks;
  size_t count;
  Block *preheader; // for a loop: the only block that leads into it, itself in no such loop
} CodeRegion;

typedef VEC(CodeRegion) CodeRegions;

// In layout order, routine by routine.
CodeRegions find_regions(Backend *backend);
