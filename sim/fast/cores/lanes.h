// A *lane* is the next straight run of one side of a transfer: elements at a fixed stride, none of which
// needs a check. It ends at the end of a walk's row, where a FIFO wraps, or where the side would leave its
// array.
#pragma once

#include "fast/parts.h"
#include "machine/core/cursor.h"

enum { LONGEST_RUN = UINT16_MAX }; // so that no product overflows

static inline uint32_t fewer(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

typedef struct Lane {
  Run run;
  Cursor cursor; // to move on afterwards, if it has a place
  Bounds limits;
} Lane;

// How many of `count` elements from `address` are aligned and within the limits.
static inline uint32_t plain_elements(int32_t address, int32_t stride, int words, Bounds limits,
                                      uint32_t count) {
  int32_t last = address + stride * (int32_t)(count - 1), high = limits.high - words;
  if (address < limits.low || address > high || (address | stride) & (words - 1)) return 0;
  if (__builtin_expect(last >= limits.low && last <= high, 1) || stride == 0) return count;
  return (uint32_t)(((stride > 0 ? high : limits.low) - address) / stride + 1);
}

// A FIFO's run ends where it wraps, or runs dry or full. Its lane has its block as a place, and no origin.
static inline uint32_t lane_open_fifo(Lane *lane, const Core *core, uint16_t *fifo, int words, bool pushes,
                                      uint32_t count) {
  uint32_t capacity = fifo[FIFO_CAPACITY], used = fifo[FIFO_USED], offset = fifo[FIFO_HEAD];
  if (used > capacity || offset >= capacity) return 0;
  if (pushes) offset = offset + used < capacity ? offset + used : offset + used - capacity;
  count = fewer(count, fewer(pushes ? capacity - used : used, capacity - offset) >> (words - 1));
  int32_t address = (int32_t)(fifo[FIFO_BASE] + offset);
  if (count > 0) count = plain_elements(address, words, words, (Bounds){0, core->owned}, count);
  lane->run = (Run){core->memory + (count ? address : 0), words};
  lane->cursor.place = fifo;
  return count;
}

static inline void lane_close_fifo(uint16_t *fifo, bool pushes, uint32_t words) {
  fifo[FIFO_USED] = (uint16_t)(pushes ? fifo[FIFO_USED] + words : fifo[FIFO_USED] - words);
  if (!pushes)
    fifo[FIFO_HEAD] =
        fifo[FIFO_HEAD] + words == fifo[FIFO_CAPACITY] ? 0 : (uint16_t)(fifo[FIFO_HEAD] + words);
}

// Returns how many of `count` elements, at least 1 and at most LONGEST_RUN, the side's next run has.
SPECIALIZED uint32_t lane_open(Lane *lane, const Core *core, Transfer *transfer, Slot slot, uint32_t count) {
  const Side *side = &transfer->plan->sides[slot];
  const Proof *proof = &fast_plan(transfer)->proofs[slot];
  lane->cursor = (Cursor){0};
  lane->run = (Run){0};
  if (proof->is_proven) {
    lane->run = (Run){core->memory + proof->base + (ptrdiff_t)transfer->done * side->stride, side->stride};
    return count;
  }
  if (side->kind <= SIDE_VALUE) {
    lane->run = (Run){(uint16_t *)&transfer->values[slot], 0};
    return count;
  }
  if (__builtin_expect(side->kind == SIDE_FIFO, 0))
    return lane_open_fifo(lane, core, core->memory + transfer->values[slot], side->words, slot == SLOT_D,
                          count);
  if (side->kind == SIDE_WALK && fast_core(core)->proven_walks >> transfer->plan->thread & 1) {
    uint16_t *walk = core->extras->privates[transfer->plan->thread]->walks[slot];
    *lane =
        (Lane){{core->memory + walk[CURSOR_ADDRESS], cursor_stride(walk, 0)}, {walk, walk}, proof->limits};
    return fewer(count, cursor_row(walk, walk));
  }
  int32_t address = 0, stride = side->stride;
  lane->limits = proof->limits;
  if (side->kind == SIDE_VECTOR) {
    address = (uint16_t)(transfer->values[slot] + transfer->done * (uint32_t)stride);
  } else {
    uint16_t *place = side->kind == SIDE_WALK ? core->extras->privates[transfer->plan->thread]->walks[slot]
                                              : core->memory + transfer->values[slot];
    const uint16_t *origin = place;
    if (side->kind == SIDE_CURSOR) {
      const FastProgram *program = fast_core(core)->program;
      if (place[CURSOR_SOURCE] || place[CURSOR_ORIGIN] >= program->cursors_end) return 0;
      origin = core->memory + place[CURSOR_ORIGIN];
      lane->limits = program->cursor_limits[place[CURSOR_ORIGIN]];
    }
    lane->cursor = (Cursor){place, origin};
    address = place[CURSOR_ADDRESS];
    stride = cursor_stride(origin, 0);
    count = fewer(count, cursor_row(place, origin));
  }
  count = plain_elements(address, stride, side->words, lane->limits, count);
  lane->run = (Run){core->memory + (count ? address : 0), stride};
  return count;
}

static inline Elements lane_elements(const Core *core, const Transfer *transfer, const Lane *d, const Lane *a,
                                     const Lane *b, uint32_t count) {
  return (Elements){d->run, a->run, b->run, count, transfer->values[SLOT_S], (Rounding)core->rounding};
}

SPECIALIZED void lane_close(const Lane *lane, Slot slot, uint32_t elements) {
  if (!lane->cursor.place) return;
  if (lane->cursor.origin)
    cursor_advance(lane->cursor.place, lane->cursor.origin, elements);
  else
    lane_close_fifo(lane->cursor.place, slot == SLOT_D, elements * (uint32_t)lane->run.stride);
}
