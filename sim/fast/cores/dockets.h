// A core's side of dockets: see ../lockstep/dockets.c.
#pragma once

#include "fast/native/native.h"

// For a core that is alone at a dash which native code has left for want of wavelets from `ring`. True if it
// is to sleep, having handed over a docket or being about to. Otherwise its queues are rings.
bool docket_offer(FastBand *fast, Core *core, const FastOp *op, Ring *ring, Time now);
// For a core that has Readers and has been woken. True if it has a docket, or is still about to.
bool docket_keeps_asleep(FastBand *fast, Core *core);
// Has the cores go on from `now`, whose dockets ended in the cycle before.
void dockets_finish(FastBand *fast, Core *const *cores, size_t count, Time now);

void queues_unpack_all(FastBand *fast, Core *core);
// Makes its queues rings again. If it has a docket, it does as much of that as has been timed, and is woken.
static inline void queues_unpack(FastBand *fast, Core *core) {
  if (fast_core(core)->packed_queues) queues_unpack_all(fast, core);
}
