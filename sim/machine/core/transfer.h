// Vector instructions: starting one, when its next step can be made, and that step.
#pragma once

#include "machine/core/outbox.h"
#include "machine/core/queue.h"
#include "machine/core/record.h"

static inline uint32_t transfer_left(const Transfer *transfer) {
  return transfer->count == COUNT_ENDLESS ? INT32_MAX : transfer->count - transfer->done;
}

// The cycles that some elements take: full steps, and their share of one more.
static inline Time transfer_cycles(const Transfer *transfer, uint32_t elements) {
  if (elements == transfer->step_elements) return transfer->step_cycles;
  return (Time)((elements * transfer->step_cycles + transfer->step_elements - 1) / transfer->step_elements);
}

// The part of starting that depends only on the registers.
static inline void transfer_copy(Transfer *transfer, const Plan *plan, const Core *core) {
  *transfer = plan->start;
  for (unsigned slots = plan->uses_registers; slots; slots &= slots - 1) {
    int slot = __builtin_ctz(slots);
    const Side *side = &plan->sides[slot];
    const uint16_t *from = core->memory + side->at;
    transfer->values[slot] = side->kind == SIDE_VALUE ? element_load(from, side->words)
                                                      : (uint16_t)(transfer->values[slot] + *from);
  }
}

// ---- transfer_start.c
// Gives the plan's thread a copy of a plan that was made from `described`, and returns that copy.
const Plan *transfer_keep_plan(Band *band, Core *core, const Plan *plan,
                               const Described *const described[SLOT_S]);
// Runs a vector instruction of the main thread as far as its first step.
void transfer_start(const Step *step);
// Ends the step's thread's transfer.
void transfer_end(const Step *step);

// ---- transfer_step.c
// The side that is a FIFO and cannot serve, or SLOT_COUNT.
Slot transfer_blocked_fifo(const Core *core, const Transfer *transfer);
void transfer_step(const Step *step);
void transfer_element(const Step *step, Transfer *transfer);
// What a step that is ready had to wait for last.
Pause transfer_pause(const Core *core, const Transfer *transfer);
// The address of a side's next element, or 0 if it is not in memory.
uint16_t transfer_address(const Core *core, int thread, Slot slot);

// The input queue from which the next step takes a wavelet for a source, or NULL.
static inline Ring *transfer_input(const Core *core, const Transfer *transfer, Slot slot) {
  uint8_t queue = transfer->queues[slot];
  if (queue == NO_QUEUE) return NULL;
  return queue_has_spare(core, queue) && transfer->plan->sides[slot].words == 1 ? NULL : core->inputs[queue];
}

// When the next step can be made. It is NEVER while a ring is empty or full, and `*lacking` is then that
// ring; it is left alone if the transfer waits for another thread, as for a FIFO.
static inline Time transfer_ready(const Core *core, const Transfer *transfer, Ring **lacking) {
  if (transfer->plan->has_fifo && transfer_blocked_fifo(core, transfer) != SLOT_COUNT) return NEVER;
  uint8_t output = transfer->queues[SLOT_D];
  if (transfer->plan->is_gated) {
    if (outbox_holdup(core, output, transfer)) return NEVER;
    if (!reaches_queue(core, output, transfer)) output = NO_QUEUE;
  }
  Time ready = LONG_AGO;
  for (Slot slot = SLOT_A; slot <= SLOT_B; slot++) {
    Ring *input = transfer_input(core, transfer, slot);
    if (!input) continue;
    *lacking = input;
    ready = later(ready, ring_arrival(input));
    if (ready == NEVER) return NEVER;
  }
  if (output == NO_QUEUE) return ready;
  *lacking = core->outputs[output];
  return later(ready, ring_room(*lacking));
}

// The same for any of core_threads. Between tasks there is no one ring to name.
static inline Time core_ready(const Band *band, const Core *core, int thread, Ring **lacking) {
  if (core->live >> thread & 1) return transfer_ready(core, &core->transfers[thread], lacking);
  if (!core->pc) return core_task_time(band, core);
  uint8_t queue = core->pc->class == CLASS_COMMAND ? core_command_queue(core) : NO_QUEUE;
  if (queue == NO_QUEUE) return LONG_AGO;
  if (queue_is_gated(core, queue) && outbox_holdup(core, queue, NULL)) return NEVER;
  if (!reaches_queue(core, queue, NULL)) return LONG_AGO;
  *lacking = core->outputs[queue];
  return ring_room(*lacking);
}
