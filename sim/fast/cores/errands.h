// Errands: transfers that copy a few wavelets between one queue and memory. They are what the microthreads
// of most `parallel` statements do, while the main thread waits.
#pragma once

#include "fast/cores/transfers.h"

enum { THREAD_BITS = 16 };
_Static_assert((int)THREAD_COUNT < (int)THREAD_BITS, "the threads are rotated as 16 bits");

// The threads in turn from `first`, as the bits of a mask from the lowest up.
static inline unsigned threads_in_turn(unsigned threads, unsigned first) {
  return (uint16_t)((threads * 0x10001U) >> first);
}
static inline int first_in_turn(unsigned order, unsigned first) {
  return (int)((first + (unsigned)__builtin_ctz(order)) % THREAD_BITS);
}

static inline Ring *errand_ring(const Core *core, const FastPlan *plan) {
  return (plan->errand == ERRAND_IN ? core->inputs : core->outputs)[plan->errand_queue];
}

static inline Time errand_ready(const FastPlan *plan, const Ring *ring) {
  return plan->errand == ERRAND_IN ? ring_arrival(ring) : ring_room(ring);
}

// Moves wavelet number `done`. `value` points to that of a ERRAND_VALUE.
SPECIALIZED void copy_wavelet(FastBand *fast, Core *core, const FastPlan *plan, Ring *ring, uint32_t done,
                              const uint16_t *value, Time now) {
  Slot slot = plan->errand == ERRAND_IN ? SLOT_D : SLOT_A;
  ptrdiff_t at = plan->proofs[slot].base + (ptrdiff_t)done * plan->plan.sides[slot].stride;
  if (plan->errand == ERRAND_IN) {
    element_store(core->memory + at, 2, ring_pop_data(fast, ring, now));
    return;
  }
  ring_push_data(fast, ring, element_load(plan->errand == ERRAND_OUT ? core->memory + at : value, 2), now);
  note_sends(fast, core, plan->plan.op, ring, 1);
}
