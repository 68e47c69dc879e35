// Finds the rings in a graph of waits: PEs that wait for one another.
#pragma once

#include "report/waits.h"

// Its nodes in order, those of the paths included, from the PE on its first tile.
typedef struct WaitRing {
  const uint32_t *nodes;
  uint32_t count;
} WaitRing;

typedef VEC(WaitRing) WaitRings;

// A shortest ring from each set of PEs that all wait for one another, ascending by first tile. Only the PEs
// whose tiles `takes_part` accepts count.
WaitRings rings_find(const Waits *waits, bool (*takes_part)(const Ending *ending, uint32_t tile));
