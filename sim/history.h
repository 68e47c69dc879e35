// The recent snapshot that a run goes back to when its engine has spoilt the machine's state. There is only
// one, in a buffer of a fixed size. A machine that does not fit there has none, and starts again from where
// the run began.
#pragma once

#include "engine.h"
#include "seconds.h"
#include "simulation.h"

typedef struct History {
  size_t capacity; // 0 keeps no snapshot
  uint32_t every;  // as RunOptions.history_windows
  uint32_t windows;
  double due; // in seconds
  char *buffer;
  Snapshot recent; // of this process's tiles; empty if there is none
} History;

// Follows a load or a restore that began at `started`, whose time is the first estimate of a snapshot's.
void history_schedule(History *history, double started);
// For the end of each window: takes a snapshot if one is due.
void history_note_window(History *history, Engine *engine, Time now);
void history_forget(History *history);
