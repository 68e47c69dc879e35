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
