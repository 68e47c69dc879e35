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

#include "script/harvest.h"
#include "script/script.h"
#include "simulation.h"

// Whether the first rank writes the whole machine, or each writes only what it needs in order to go back
// within its own run. That leaves out the words that wait at the ports.
typedef enum SnapshotScope { SCOPE_WHOLE, SCOPE_OWN_TILES } SnapshotScope;

// The first two are for SCOPE_WHOLE.
typedef struct HostSide {
  Script *script;
  const Harvest *harvest;
  PortEnds ports;
} HostSide;

// Every rank calls it. `out` is NULL on one that has nowhere to write.
void snapshot_write(Engine *engine, Time now, Stop stop, const HostSide *host, SnapshotScope scope,
                    FILE *out);

// Gives an empty script and harvest the snapshot's ports, with the words that wait there. Returns NULL, or
// why the snapshot is of no use.
const char *snapshot_read_host(const Layout *layout, Snapshot snapshot, Script *script, Harvest *harvest);

typedef struct Restored {
  const char *problem; // NULL, or why the snapshot is of no use; the engine must then be loaded again
  Standing standing;
  uint64_t cycle;
  Stop stop;
} Restored;

// Loads the engine from a snapshot whose ports are open. The bands' epoch is then its cycle.
Restored snapshot_restore(Engine *engine, Snapshot snapshot);
