// Saves the machine as bytes, and puts it back.
//
// A snapshot describes the machine between two cycles, and nothing else. It names an instruction by its
// number in the kernel, a buffer by its tile, port and color, and a time by its distance from the snapshot's
// cycle. Whatever can no longer change the run is left out, such as how long ago a waiting wavelet arrived.
// So two engines that have reached the same cycle write the same records, though perhaps in another order.
//
// The bytes are a list of records in the encoding of image/coder.h, each after a number that gives its kind.
// records.h lists the kinds. A tile, a stage or a buffer that has no record is as at power-on.
#pragma once

#include "engine.h"
#include "simulation.h"

// Among ranks: whether the first writes the whole machine, or each writes what it needs to restore itself.
typedef enum SnapshotScope { SCOPE_WHOLE, SCOPE_OWN_TILES } SnapshotScope;

// Every rank calls it. `out` is NULL on one that has nowhere to write.
void snapshot_write(Engine *engine, Time now, SnapshotScope scope, Stop stop, FILE *out);

typedef struct Restored {
  const char *problem; // NULL, or why the snapshot is of no use; the engine must then be loaded again
  Standing standing;
  uint64_t cycle;
  Stop stop;
} Restored;

// Loads the engine from a snapshot. The bands' epoch is then its cycle.
Restored snapshot_restore(Engine *engine, Snapshot snapshot);
