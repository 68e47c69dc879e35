// Trains whose sides are all in memory or registers. Their times are a matter of counting.
#include "fast/cores/lanes.h"
#include "fast/cores/trains.h"

// How many of `rows` runs of `row` elements the lane has, `*pitch` words apart, without more checks.
static inline uint32_t lane_rows(const Lane *lane, const Core *core, const Transfer *transfer, Slot slot,
                                 uint32_t row, uint32_t rows, ptrdiff_t *pitch) {
  const Side *side = &transfer->plan->sides[slot];
  const uint16_t *place = lane->cursor.place, *origin = lane->cursor.origin;
  *pitch = (ptrdiff_t)row * lane->run.stride;
  if (fast_plan(transfer)->proofs[slot].is_proven || side->kind <= SIDE_VALUE || row == 0) return rows;
  if (place && cursor_row(place, origin) > row) {
    rows = fewer(rows, cursor_row(place, origin) / row);
  } else if (place) {
    int32_t left = cursor_count(origin, 1) - place[CURSOR_TURNS + 1];
    if (place[CURSOR_TURNS] || cursor_loops(origin) < 2 || left < 2) return 1;
    rows = fewer(rows, (uint32_t)left);
    *pitch = cursor_stride(origin, 1);
  }
  int32_t address = (int32_t)(lane->run.at - core->memory + *pitch * (ptrdiff_t)(rows - 1));
  bool fits = *pitch % side->words == 0 && address >= 0 && address <= UINT16_MAX &&
              plain_elements(address, (int32_t)lane->run.stride, side->words, lane->limits, row) == row;
  return fits ? rows : 1;
}

// Moves a lane to the start of the last of `rows` runs.
static inline void skip_rows(const Lane *lane, uint32_t row, uint32_t rows, ptrdiff_t pitch) {
  uint16_t *place = lane->cursor.place;
  if (!place) return;
  bool within_row = cursor_row(place, lane->cursor.origin) > row;
  place[CURSOR_TURNS + !within_row] += (uint16_t)((rows - 1) * (within_row ? row : 1));
  place[CURSOR_ADDRESS] += (uint16_t)(pitch * (ptrdiff_t)(rows - 1));
}

// Does all but the last of up to `rows` like runs, and leaves the lanes at that one. Returns their elements.
__attribute__((noinline)) static uint32_t run_rows(const Core *core, const Transfer *transfer,
                                                   Lane lanes[SLOT_S], uint32_t row, uint32_t rows) {
  ElementLoop *loop = fast_plan(transfer)->loop;
  ptrdiff_t pitches[SLOT_S];
  for (int slot = 0; slot < SLOT_S; slot++)
    rows = lane_rows(&lanes[slot], core, transfer, slot, row, rows, &pitches[slot]);
  Elements run = lane_elements(core, transfer, &lanes[SLOT_D], &lanes[SLOT_A], &lanes[SLOT_B], row);
  for (uint32_t i = 1; i < rows; i++) {
    loop(&run);
    run.d.at += pitches[SLOT_D];
    run.a.at += pitches[SLOT_A];
    run.b.at += pitches[SLOT_B];
  }
  lanes[SLOT_D].run = run.d;
  lanes[SLOT_A].run = run.a;
  lanes[SLOT_B].run = run.b;
  for (int slot = 0; slot < SLOT_S; slot++) skip_rows(&lanes[slot], row, rows, pitches[slot]);
  return (rows - 1) * row;
}

// Returns how many of `count` elements it did.
SPECIALIZED uint32_t run_elements(const Core *core, Transfer *transfer, uint32_t count) {
  uint32_t done = 0;
  do {
    Lane lanes[SLOT_S];
    uint32_t left = fewer(count - done, LONGEST_RUN),
             row = lane_open(&lanes[SLOT_D], core, transfer, SLOT_D, left);
    if (row) row = lane_open(&lanes[SLOT_A], core, transfer, SLOT_A, row);
    if (row) row = lane_open(&lanes[SLOT_B], core, transfer, SLOT_B, row);
    if (!row) break;
    uint32_t before =
        left >= 3 * row && !transfer->plan->has_fifo ? run_rows(core, transfer, lanes, row, left / row) : 0;
    Elements run = lane_elements(core, transfer, &lanes[SLOT_D], &lanes[SLOT_A], &lanes[SLOT_B], row);
    fast_plan(transfer)->loop(&run);
    lane_close(&lanes[SLOT_D], SLOT_D, row);
    lane_close(&lanes[SLOT_A], SLOT_A, row);
    lane_close(&lanes[SLOT_B], SLOT_B, row);
    transfer->done += before + row;
    done += before + row;
  } while (done < count);
  return done;
}

// The step that met something unusual is finished the slow way.
__attribute__((noinline)) static uint32_t finish_step(FastBand *fast, Core *core, Transfer *transfer,
                                                      Time now, uint32_t done, uint32_t count) {
  uint32_t elements = transfer->step_elements;
  Step step = {&fast->band, core, transfer->plan->op, now + (Time)(done / elements * transfer->step_cycles),
               transfer->plan->thread};
  for (; done < count && done % elements != 0; done++) transfer_element(&step, transfer);
  heed_fault(fast, core);
  return done;
}

Time train_in_memory(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop) {
  uint32_t cycles = transfer->step_cycles, count = transfer_left(transfer), time = (uint32_t)(stop - now);
  if ((uint64_t)count * cycles > time)
    count = fewer(count, (time + cycles - 1) / cycles * transfer->step_elements);
  uint32_t done = run_elements(core, transfer, count);
  if (done < count) done = finish_step(fast, core, transfer, now, done, count);
  Time taken = transfer->step_elements == 1 ? (Time)(done * cycles) : transfer_cycles(transfer, done);
  fast->taken[SHORTCUT_MEMORY_TRAIN] += done > 0;
  if (fast->band.is_profiled) {
    record_cycles(&fast->band, core, transfer->plan->op, (Cycles){.issuing = (uint64_t)taken});
    record_clash(&fast->band, core, transfer, done);
  }
  return now + taken;
}
