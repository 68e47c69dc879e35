// Writes a run as the Trace Event JSON that Perfetto opens. The format is in docs/observing.md.
#pragma once

#include "base/terms.h"
#include "report/ending.h"
#include "simulation.h"

// The part of a run to trace.
typedef struct TraceChoice {
  uint32_t x, y, width, height; // a width of 0 leaves the tiles to trace_write
  uint64_t from, to;
  uint64_t byte_limit;
} TraceChoice;

// Reads the `trace_` terms. False after a usage error.
bool trace_choose(TraceChoice *choice, Arena *arena, Diagnostics *diagnostics, const Terms *terms,
                  const Image *image);
// A run is a pure function of its image, so this repeats the one that gave `ending`, on the cycle-by-cycle
// engine and only as far as the trace goes. Setting `*stop` ends it early. What it leaves out, it says in
// `log`.
bool trace_write(const Ending *ending, TraceChoice choice, atomic_bool *stop, Diagnostics *diagnostics,
                 const char *path, FILE *log);
