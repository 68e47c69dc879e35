// The recent snapshot that a run goes back to when its engine has spoilt the machine's state. It is kept
// until the next one is whole, so each may take half of the memory that is allowed. Once the machine or its
// cores' memory does not fit there, no more are taken. A run that has none starts again from where it began.
#pragma once

#include "engine.h"
#include "seconds.h"
#include "simulation.h"

typedef struct History {
  size_t capacity; // 0 keeps no snapshot
  uint32_t every;  // as RunOptions.history_windows
  uint32_t windows;
  double due, cost; // of the next snapshot, in seconds
  char *buffer;
  size_t played;   // the script's actions that it has had
  Snapshot recent; // of this process's tiles; empty if there is none
} History;

// Follows a load or a restore that began at `started`, whose time is the first estimate of a snapshot's.
void history_schedule(History *history, double started);
// The run has been losing time since then for want of a snapshot. One is due once it has lost clearly more
// than that costs.
void history_hurry(History *history, double since);
// For the end of each window: takes a snapshot if one is due, and says whether it did.
bool history_note_window(History *history, Engine *engine, Time now, PortEnds ports, size_t played);
void history_forget(History *history);
