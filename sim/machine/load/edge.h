// The host's ports (ports.h) that are open, looked up by their ends. Every band reads the one table, which
// changes only while the machine is paused.
#pragma once

#include "base/table.h"
#include "ports.h"

typedef struct OpenPort {
  HostPort port;
  uint32_t number;
  uint64_t opened; // the cycle: what left by a drain's port before it is lost, as at any other edge
} OpenPort;

// Start from `(Edge){.arena = arena}`.
typedef struct Edge {
  Arena *arena;
  VEC(const OpenPort *) ports; // by number
  Table ends;
} Edge;

// NULL if there is none.
const OpenPort *edge_entering(const Edge *edge, EdgePort entry);
const OpenPort *edge_leaving(const Edge *edge, EdgePort exit);
// The open port that keeps this one from being added, or NULL. It has the same entry or exit, or it enters by
// the same link and one of the two is a wire of one cycle, which leaves no time to take turns.
const OpenPort *edge_conflict(const Edge *edge, const HostPort *port);
const OpenPort *edge_add(Edge *edge, HostPort port, uint64_t opened);
