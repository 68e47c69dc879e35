// Vector instructions: starting one, when its next step can be made, and that step.
#pragma once

#include "core/queue.h"
#include "core/record.h"
#include "fabric/channel.h"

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

// Precedes the start of a microthread at `now`, so that a short channel never holds it up.
static inline void transfer_make_room(Band *band, Core *core, const Plan *plan, Time now) {
  Ring *ring = plan->message >= MESSAGE_OUT ? core->outputs[plan->message_queue] : NULL;
  if (ring && ring->capacity == SHORT_CAPACITY && ring_room(ring) > now) channel_lengthen(band, ring);
}

// ---- transfer_start.c
// The rest, for a plan that varies.
void transfer_resolve(const Step *step, Transfer *transfer);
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

// When the next step can be made. If that is not known it is NEVER, and `*lacking` is the ring that must
// tell; it is left alone if the transfer waits for a FIFO.
static inline Time transfer_ready(const Core *core, const Transfer *transfer, Ring **lacking) {
  if (transfer->plan->has_fifo && transfer_blocked_fifo(core, transfer) != SLOT_COUNT) return NEVER;
  Time ready = LONG_AGO;
  for (Slot slot = SLOT_A; slot <= SLOT_B; slot++) {
    Ring *input = transfer_input(core, transfer, slot);
    if (!input) continue;
    *lacking = input;
    ready = later(ready, ring_arrival(input));
    if (ready == NEVER) return NEVER;
  }
  if (transfer->queues[SLOT_D] == NO_QUEUE) return ready;
  *lacking = core->outputs[transfer->queues[SLOT_D]];
  return later(ready, ring_room(*lacking));
}

// The same for any of core_threads. Between tasks there is no one ring to name.
static inline Time core_ready(const Band *band, const Core *core, int thread, Ring **lacking) {
  if (core->live >> thread & 1) return transfer_ready(core, &core->transfers[thread], lacking);
  if (!core->pc) return core_task_time(band, core);
  uint8_t queue = core->pc->class == CLASS_COMMAND ? core_command_queue(core) : NO_QUEUE;
  if (queue == NO_QUEUE) return LONG_AGO;
  *lacking = core->outputs[queue];
  return ring_room(*lacking);
}
