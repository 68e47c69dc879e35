// Starting transfers, so that the engine's notes on them are right.
#pragma once

#include "fast/routers/channel.h"
#include "machine/core/framing.h"
#include "machine/core/transfer.h"

static inline const FastOp *fast_op(const Core *core, const Op *op) {
  return &fast_core(core)->program->ops[op->index];
}

static inline const FastOp *fast_op_at_pc(const Core *core) {
  return &fast_core(core)->program->ops[core->pc ? core->pc->index : core->program->op_count];
}

static inline void set_bit(uint16_t *bits, int bit, bool value) {
  *bits = (uint16_t)((*bits & ~(1U << bit)) | (unsigned)value << bit);
}

static inline bool thread_is_regular(const Core *core, int thread) {
  return fast_core(core)->regular >> thread & 1;
}

// The engine's way to start a transfer whose plan does not vary. The caller makes the thread live.
static inline void transfer_begin(Core *core, const FastPlan *plan) {
  transfer_copy(&core->transfers[plan->plan.thread], &plan->plan, core);
  set_bit(&fast_core(core)->regular, plan->plan.thread, plan->regular);
}

// Follows the start of one by the book, or its restoring, and gives it a FastPlan.
void transfer_adopt(Core *core, int thread);

// Precedes the start of a microthread at `now`, so that a short channel never holds it up.
static inline void transfer_make_room(FastBand *fast, Core *core, const FastPlan *plan, Time now) {
  Ring *ring = plan->errand >= ERRAND_OUT ? core->outputs[plan->errand_queue] : NULL;
  if (ring && ring->capacity == SHORT_CAPACITY && ring_room(ring) > now) channel_lengthen(fast, ring);
}

// core_release, with the core's clock.
static inline void core_release_at(Core *core, int thread, Time end) {
  core_release(core, thread, end);
  fast_core(core)->actor.clock = end;
}

// Follows a use of the machine's rules that may have faulted: the run then ends with that cycle.
static inline void heed_fault(FastBand *fast, const Core *core) {
  if (core->faulted) fast->limit = earlier(fast->limit, fast->band.fault + 1);
}

// Follows a shortcut's sending of `count` wavelets.
static inline void note_sends(FastBand *fast, Core *core, const Op *op, const Ring *ring, uint32_t count) {
  if (__builtin_expect(!ring->is_framed, 1)) return;
  framing_follow(&fast->band, core, op, ring, count);
  heed_fault(fast, core);
}
