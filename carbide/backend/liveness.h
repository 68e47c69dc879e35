// Where each virtual register holds a value that may still be read.
//
// Positions count through a routine in layout order. A block has one for its start and one for its end, and
// between them two for each instruction: where it reads, and where it writes.
#pragma once

#include "backend/mir.h"

// Both ends are included.
typedef struct LiveSpan {
  uint32_t first, last;
} LiveSpan;

typedef VEC(LiveSpan) LiveSpans;

typedef struct Liveness {
  LiveSpans *spans; // by register ID, the last first
  uint32_t *starts; // by block index; one more entry gives the number of positions
} Liveness;

static inline uint32_t read_position(const Liveness *liveness, const Block *block, size_t instr) {
  return liveness->starts[block->index] + 1 + 2 * (uint32_t)instr;
}

static inline uint32_t end_position(const Liveness *liveness, const Block *block) {
  return liveness->starts[block->index + 1] - 1;
}

Liveness find_liveness(Arena *arena, const Routine *routine);
