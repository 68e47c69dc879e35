// What the bands have observed, brought together in lists that do not depend on how the fabric was cut.
#pragma once

#include "engine.h"

// Start from `(Findings){.arena = arena}`.
typedef struct Findings {
  Arena *arena;
  Outcome outcome;
  TrafficList traffic;   // all of it in a profile, and otherwise what left the fabric
  Cycles **instructions; // in a profile
  VEC(Cycles) tiles;
} Findings;

// Adds this process's events, traffic and instructions' cycles. Its buffers go to the visitor.
void findings_collect(Findings *findings, Engine *engine, Time now, BufferVisitor visitor);
// Gives the audience each list of every rank, in the ranks' order. Then it sorts the events and the traffic.
void findings_share(Findings *findings, const Engine *engine, Audience audience);

// Whether those wavelets left the fabric.
static inline bool traffic_spills(const Layout *layout, Traffic traffic) {
  return traffic.port < PORT_C && layout_neighbour(layout, traffic.tile, (Port)traffic.port) == NO_TILE;
}

static inline int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}
