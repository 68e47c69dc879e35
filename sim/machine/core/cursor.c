// Finding, copying, saving and restoring walks.
#include "machine/core/cursor.h"

#include "machine/core/memory.h"
#include "machine/core/record.h"

#include <string.h>

// Four zeros are a descriptor that was never filled. So a walk whose origin is at address 0 saves this for
// its first position.
#define FIRST_POSITION UINT32_MAX

Cursor cursor_at(const Step *step, uint16_t address) {
  uint16_t *place = memory_block(step, address, STREAM_WORDS);
  if (place && place[CURSOR_SOURCE] > QUEUE_COUNT)
    record_fault(step, (Event){.kind = EVENT_BAD_OPERAND, .address = address});
  if (!place || step->core->faulted) return (Cursor){0};
  if (place[CURSOR_SOURCE] || cursor_is_unloaded(place)) return (Cursor){place, NULL};
  const uint16_t *origin = memory_block(step, place[CURSOR_ORIGIN], CURSOR_WORDS);
  return (Cursor){origin ? step->core->memory + address : NULL, origin};
}

static void move_to(uint16_t *place, const uint16_t *origin, uint32_t position) {
  uint32_t address = origin[CURSOR_BASE];
  for (int loop = 0; loop < MAX_LOOPS; loop++) {
    int32_t count = loop < cursor_loops(origin) ? cursor_count(origin, loop) : 1;
    uint32_t turns = count > 1 ? position % (uint32_t)count : 0;
    if (count > 1) position /= (uint32_t)count;
    place[CURSOR_TURNS + loop] = (uint16_t)turns;
    address += turns * (uint32_t)cursor_stride(origin, loop);
  }
  place[CURSOR_ADDRESS] = (uint16_t)address;
}

uint32_t cursor_copy_shape(const Step *step, uint16_t walk[CURSOR_WORDS], uint16_t base, uint16_t shape) {
  const uint16_t *words = memory_block(step, shape, SHAPE_WORDS);
  if (!words) return 0;
  memset(walk, 0, CURSOR_BASE * sizeof *walk);
  memcpy(walk + CURSOR_SHAPE, words, SHAPE_WORDS * sizeof *walk);
  walk[CURSOR_ADDRESS] = walk[CURSOR_BASE] = base;
  uint64_t elements = 1;
  for (int loop = 0; loop < cursor_loops(walk); loop++)
    elements *= cursor_count(walk, loop) < 1 ? 0 : (uint64_t)cursor_count(walk, loop);
  return elements > INT32_MAX ? INT32_MAX : (uint32_t)elements;
}

void cursor_rewind(const Step *step, uint16_t address) {
  Cursor cursor = cursor_at(step, address);
  if (cursor.origin) move_to(cursor.place, cursor.origin, 0);
}

void cursor_snap(const Step *step, uint16_t to, uint16_t address) {
  memory_block_anywhere(step, to, SNAP_WORDS);
  Cursor cursor = cursor_at(step, address);
  if (!cursor.place) return;
  uint32_t position = 0;
  for (int loop = cursor.origin ? cursor_loops(cursor.origin) - 1 : -1; loop >= 0; loop--)
    position = position * (uint32_t)cursor_count(cursor.origin, loop) + cursor.place[CURSOR_TURNS + loop];
  uint16_t saved[SNAP_WORDS] = {cursor.place[CURSOR_SOURCE], cursor.place[CURSOR_ORIGIN]};
  if (cursor.origin && !saved[SNAP_ORIGIN] && !position) position = FIRST_POSITION;
  element_store(saved + SNAP_POSITION, 2, position);
  memcpy(memory_block_anywhere(step, to, SNAP_WORDS), saved, sizeof saved);
}

void cursor_resume(const Step *step, uint16_t address, uint16_t from) {
  memory_block_anywhere(step, from, SNAP_WORDS);
  uint16_t *place = memory_block(step, address, STREAM_WORDS);
  if (!place) return;
  uint16_t saved[SNAP_WORDS];
  memcpy(saved, memory_block_anywhere(step, from, SNAP_WORDS), sizeof saved);
  place[CURSOR_SOURCE] = saved[SNAP_SOURCE];
  place[CURSOR_ORIGIN] = saved[SNAP_ORIGIN];
  uint32_t position = element_load(saved + SNAP_POSITION, 2);
  if (!saved[SNAP_SOURCE]) place[CURSOR_ADDRESS] = saved[SNAP_ORIGIN] || position; // until move_to sets it
  Cursor cursor = cursor_at(step, address);
  if (cursor.origin) move_to(cursor.place, cursor.origin, position == FIRST_POSITION ? 0 : position);
}
