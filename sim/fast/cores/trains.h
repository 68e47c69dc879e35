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

static inline bool transfer_has_queue(const Transfer *transfer) {
  return !(transfer->queues[SLOT_D] & transfer->queues[SLOT_A] & transfer->queues[SLOT_B] & NO_QUEUE);
}

static inline Time train_run(FastBand *fast, Core *core, Transfer *transfer, Time now, Time stop,
                             bool may_pause) {
  if (!transfer_has_queue(transfer)) return train_in_memory(fast, core, transfer, now, stop);
  return train_with_queues(fast, core, transfer, now, stop, may_pause);
}
