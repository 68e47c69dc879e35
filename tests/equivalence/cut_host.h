// The host of a run in pieces. It takes simfabric's `feed=`, `drain=` and `wire=` with raw files, but holds
// their words itself, as a live machine's host does.
//
// With `pauses`, it acts at each cut. It feeds only a share of each file, opens some drains late, runs on
// until a drain has more words, lets time pass on an idle machine, and changes a variable.
#pragma once

#include "host/port_names.h"
#include "simulation.h"

typedef struct CutPort {
  HostPort port;
  const char *path;
  const uint16_t *words; // of a feed
  size_t count;
} CutPort;

typedef struct CutHost {
  Arena *arena;
  Diagnostics *diagnostics;
  const Image *image;
  VEC(CutPort) ports;
  size_t pauses; // how many there will be, or 0 if it does everything at power-on
} CutHost;

// Fills in `ports`. False after an error.
bool cut_host_read(CutHost *host, const Terms *terms);
void cut_host_start(const CutHost *host, Simulation *simulation);
// The run is to go no further than `limit`.
void cut_host_pause(const CutHost *host, Simulation *simulation, size_t pause, uint64_t limit);
// Writes the drains' files.
bool cut_host_finish(const CutHost *host, Simulation *simulation);
