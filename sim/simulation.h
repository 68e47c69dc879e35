// Runs an image: the simulator's one entry point.
#pragma once

#include "observer.h"
#include "outcome.h"
#include "team/ranks.h"

#include <stdatomic.h>

#define NO_CYCLE_LIMIT UINT64_MAX

typedef struct RunOptions {
  bool reference; // the cycle-by-cycle engine
  uint64_t cycle_limit;
  int threads;     // the most to use, or 0 to choose by the fabric's size and the host's cores
  uint32_t window; // the cycles that one tile may run ahead of another, or 0 to choose
  Ranks *ranks;    // NULL for a lone process
  Observer observer;
  const atomic_bool *interrupt; // or NULL
  // NULL, or called now and then with the cycle that every tile has reached.
  void (*progress)(void *context, uint64_t cycle, uint64_t active_cores);
  void *context;
} RunOptions;

typedef struct Simulation Simulation;

// Returns the fabric as the run left it, or NULL after an error. The outcome and the profile live in `arena`.
// Among ranks, only the first gets them.
Simulation *simulate(const Image *image, const RunOptions *options, Arena *arena, Diagnostics *diagnostics,
                     Outcome *outcome);
// Writes the image with every exported variable's last value, and with `report` as its "outcome".
// Every rank calls it, and the first writes.
bool simulation_write_core(Simulation *simulation, const char *path, const char *report,
                           Diagnostics *diagnostics);
void simulation_free(Simulation *simulation);
