// What may stand between a send and its output queue, besides the queue's own room.
//
// An *outbox* is a FIFO in memory. Whatever is sent on its queue goes into it, control wavelets, halves and
// flips included, and a transfer with `.pack=drain` passes it on. So a sender waits only if the outbox is
// full.
//
// A *burst* is a send whose wavelets stay together, as those of one call must. From its first wavelet to its
// last, no other thread of the core sends on that color.
//
// A queue that has either is *gated*. Most have neither, and pay for none of this.
#pragma once

#include "machine/core/core.h"

typedef enum Holdup { HOLDUP_NONE, HOLDUP_BURST, HOLDUP_OUTBOX_FULL, HOLDUP_OUTBOX_EMPTY } Holdup;

static inline bool queue_is_gated(const Core *core, uint8_t queue) {
  return core->program->gated >> queue & 1;
}
static inline bool queue_has_outbox(const Core *core, uint8_t queue) {
  return core->program->outboxed >> queue & 1;
}

// For the next step of a transfer that sends on a gated queue, or with NULL, for a `flush` or a `flip`.
Holdup outbox_holdup(const Core *core, uint8_t queue, const Transfer *sender);
// Whether that step needs room in the queue itself.
static inline bool reaches_queue(const Core *core, uint8_t queue, const Transfer *sender) {
  return !queue_has_outbox(core, queue) || (sender && sender->plan->packing == PACK_DRAIN);
}

void outbox_push(const Step *step, uint8_t queue, Wavelet wavelet);
Wavelet outbox_pop(const Step *step, uint8_t queue);
