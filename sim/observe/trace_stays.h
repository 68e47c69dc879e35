// Finds how long wavelets stay in buffers. A *buffer* is an output queue, an input queue, or one color's
// share of a router's port, and a *stay* lasts from the cycle in which a wavelet could leave its buffer until
// it does.
#pragma once

#include "base/table.h"
#include "observer.h"
#include "report/ending.h"

typedef struct Stay {
  uint32_t tile;
  Port port; // as in a Backlog: PORT_C is the output queue, and PORT_NONE the input queue
  uint8_t color;
  uint64_t start, end; // `end` is STAYS_FOR_GOOD if the wavelet never left
} Stay;

#define STAYS_FOR_GOOD UINT64_MAX

typedef struct Stays {
  Arena *arena;
  const Ending *ending;
  const Machine *machine;
  void (*take)(void *context, Stay stay); // gets each that lasts a cycle or more, as it ends
  void *context;
  const bool *traced; // by tile
  uint64_t held;      // the wavelets that have arrived and not yet departed
  Table buffers;
} Stays;

// For a resumed run: the wavelets that are in a buffer at its checkpoint.
void stays_start_with(Stays *stays, const Backlog *backlog, uint64_t cycle);
// Every send, hop, departure and receive must come here, those before the traced cycles too.
void stays_follow(Stays *stays, const TraceEvent *event);
// The wavelets that are still in a buffer when the run stops at `cycle`.
void stays_end_with(Stays *stays, const Backlog *backlog, uint64_t cycle);
