// Walks of up to four loops. A walk's place and its origin, which has its base and shape, are laid out as
// lib/isa/descriptor.h says, whether they lie in the core's memory or are a transfer's own copy.
#pragma once

#include "machine/core/core.h"

static inline int cursor_loops(const uint16_t *origin) {
  uint16_t loops = origin[CURSOR_SHAPE + SHAPE_LOOPS];
  return loops < 1 ? 1 : loops > MAX_LOOPS ? MAX_LOOPS : loops;
}
static inline int32_t cursor_count(const uint16_t *origin, int loop) {
  return (int16_t)origin[CURSOR_SHAPE + SHAPE_COUNTS + loop];
}
static inline int16_t cursor_stride(const uint16_t *origin, int loop) {
  return (int16_t)origin[CURSOR_SHAPE + SHAPE_STRIDES + loop];
}

// The elements left in the innermost loop. A place that is past its loop's end has one.
static inline uint32_t cursor_row(const uint16_t *place, const uint16_t *origin) {
  int32_t left = cursor_count(origin, 0) - place[CURSOR_TURNS];
  return left < 1 ? 1 : (uint32_t)left;
}

// Moves to the start of the next row.
static inline void cursor_carry(uint16_t *place, const uint16_t *origin) {
  uint32_t address = place[CURSOR_ADDRESS];
  for (int loop = 0, loops = cursor_loops(origin); loop < loops; loop++) {
    uint32_t turns = place[CURSOR_TURNS + loop], stride = (uint32_t)cursor_stride(origin, loop);
    if (loop > 0 && (int32_t)turns + 1 < cursor_count(origin, loop)) {
      place[CURSOR_TURNS + loop]++;
      place[CURSOR_ADDRESS] = (uint16_t)(address + stride);
      return;
    }
    place[CURSOR_TURNS + loop] = 0;
    address -= turns * stride;
  }
  place[CURSOR_ADDRESS] = origin[CURSOR_BASE];
}

// Moves on by at most cursor_row elements.
static inline void cursor_advance(uint16_t *place, const uint16_t *origin, uint32_t elements) {
  uint32_t address = place[CURSOR_ADDRESS];
  if ((int32_t)(place[CURSOR_TURNS] + elements) < cursor_count(origin, 0)) {
    place[CURSOR_TURNS] += (uint16_t)elements;
    place[CURSOR_ADDRESS] = (uint16_t)(address + elements * (uint32_t)cursor_stride(origin, 0));
    return;
  }
  cursor_carry(place, origin);
}

// A stream that was never loaded has only zeros. No walk has them, since it would lie on its own origin.
static inline bool cursor_is_unloaded(const uint16_t *place) {
  return !(place[CURSOR_SOURCE] | place[CURSOR_ORIGIN] | place[CURSOR_ADDRESS]);
}

// The cursor at an address, with its origin. Both are NULL after a fault, and the latter if it has no walk.
typedef struct Cursor {
  uint16_t *place;
  const uint16_t *origin;
} Cursor;

Cursor cursor_at(const Step *step, uint16_t address);
// Copies a shape into `walk`, at its first element. Returns its elements, up to INT32_MAX.
uint32_t cursor_copy_shape(const Step *step, uint16_t walk[CURSOR_WORDS], uint16_t base, uint16_t shape);

// The instructions.
void cursor_rewind(const Step *step, uint16_t address);
void cursor_snap(const Step *step, uint16_t to, uint16_t address);
void cursor_resume(const Step *step, uint16_t address, uint16_t from);
