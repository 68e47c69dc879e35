// Trains: many steps of a regular transfer at once. The times are worked out first, from the rings' stamps,
// and then the elements go through the host's vector code in straight runs.
#pragma once

#include "core/transfer.h"

// Each makes steps from `now` on that start before `stop`, and returns when the last ends, or `now` if it
// made none. The caller gives the core to the thread, and ends the transfer.
Time train_in_memory(Band *band, Core *core, Transfer *transfer, Time now, Time stop);
// Unless `may_pause`, it ends rather than leave a cycle unused.
Time train_with_queues(Band *band, Core *core, Transfer *transfer, Time now, Time stop, bool may_pause);

static inline bool transfer_has_queue(const Transfer *transfer) {
  return !(transfer->queues[SLOT_D] & transfer->queues[SLOT_A] & transfer->queues[SLOT_B] & NO_QUEUE);
}

static inline Time train_run(Band *band, Core *core, Transfer *transfer, Time now, Time stop,
                             bool may_pause) {
  if (!transfer_has_queue(transfer)) return train_in_memory(band, core, transfer, now, stop);
  return train_with_queues(band, core, transfer, now, stop, may_pause);
}
