// What the bands have observed, brought together in lists that do not depend on how the fabric was cut.
#pragma once

#include "engine.h"

// Start from `(Findings){.arena = arena}`.
typedef struct Findings {
  Arena *arena;
  Outcome outcome;
  TrafficList spills;
  // In a profile:
  TrafficList traffic;
  Cycles **instructions;
  VEC(Cycles) tiles;
} Findings;

// Adds this process's events, spills, traffic and instructions' cycles. Its buffers go to the visitor.
void findings_collect(Findings *findings, Engine *engine, Time now, BufferVisitor visitor);
// Gives the audience each list of every rank, in the ranks' order. Then it sorts the events, the spills and
// the traffic.
void findings_share(Findings *findings, const Engine *engine, Audience audience);

// For qsort, on pointers into one array of events: by cycle, then tile, and then as they lie there.
int compare_events(const void *a, const void *b);

static inline int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}
