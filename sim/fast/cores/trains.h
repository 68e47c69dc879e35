// A *train* is many steps of a regular transfer at once. Their times do not depend on the data, so we work
// those out first, from the rings' stamps. Then the elements go through the host's vector code in straight
// runs (lanes.h). machine/core/transfer_step.c is the definition that a train must match.
#pragma once

#include "fast/cores/transfers.h"

// Each makes steps from `now` on that start before `stop`, and returns when the last ends, or `now` if it
// made none. The caller gives the core to the thread, and ends the transfer.
Time train_in_memory(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop);
// Unless `may_pause`, it ends rather than leave a cycle unused.
Time train_with_queues(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop, bool may_pause);

// A *pipeline* is a row of cores that relay along channels. A train is cut in two where a ring wraps, at
// every one of them. So the core at its head stops at that point, and from then on all trains start there.
// One from a feed to a drain has routers at its ends, whose small buffers would cut every train short. So
// those routers go first: at its head until the first channel is filled, and at its tail until the last
// channel is empty.
Time train_at_pipeline_end(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop);

static inline bool is_pipeline_end(const FastBand *fast, const Core *core, const Transfer *transfer) {
  const uint8_t *queues = transfer->queues;
  if (queues[SLOT_D] == NO_QUEUE) return false;
  if (queues[SLOT_A] == NO_QUEUE) return fast_ring(core->outputs[queues[SLOT_D]])->is_channel;
  return fast->band.gates.count && fast_ring(core->inputs[queues[SLOT_A]])->is_channel !=
                                       fast_ring(core->outputs[queues[SLOT_D]])->is_channel;
}

static inline bool transfer_has_queue(const Transfer *transfer) {
  return !(transfer->queues[SLOT_D] & transfer->queues[SLOT_A] & transfer->queues[SLOT_B] & NO_QUEUE);
}

static inline Time train_run(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop,
                             bool may_pause) {
  if (!transfer_has_queue(transfer)) return train_in_memory(fast, core, transfer, now, stop);
  return train_with_queues(fast, core, transfer, now, stop, may_pause);
}
