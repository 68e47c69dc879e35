// A simulation of a listing, with diagnostics that a test can read back.
#pragma once

#include "simulation.h"

#include "../asm/round_trip.h"
#include "../base/capture.h"

typedef struct Rig {
  Capture capture;
  Simulation *simulation;
} Rig;

static inline void rig_start(Rig *rig, const char *listing, RunOptions options) {
  capture_start(&rig->capture);
  const Image *image = assemble_text(&rig->capture.arena, listing);
  assert_non_null(image);
  rig->simulation = simulation_open(image, &options, &rig->capture.diagnostics);
  assert_non_null(rig->simulation);
}

static inline void rig_end(Rig *rig) {
  simulation_close(rig->simulation);
  capture_end(&rig->capture);
}

static inline Snapshot save(Rig *rig) {
  enum { ROOM = 1 << 16 };
  char *bytes = arena_alloc(&rig->capture.arena, ROOM);
  FILE *stream = fmemopen(bytes, ROOM, "w");
  simulation_snapshot(rig->simulation, stream);
  Snapshot snapshot = {bytes, (size_t)ftell(stream)};
  assert_int_equal(fclose(stream), 0);
  return snapshot;
}
