// How a trace numbers the tiles and their threads. simfabric writes these numbers, and fabview reads them.
//
// In the Trace Event format each tile is a process, whose `pid` is the tile plus 1. Its *threads* are the
// core's main thread, the microthreads and the router, and a thread's `tid` is unique in the whole file:
// microthread 0 of tile 1 is thread 1 of process 2, and has the `tid` 2 * 32 + 1.
#pragma once

#include "isa/machine.h"

enum {
  TRACE_MAIN_THREAD = 0,
  TRACE_FIRST_MICROTHREAD = 1,
  TRACE_ROUTER_THREAD = TRACE_FIRST_MICROTHREAD + MICROTHREAD_COUNT,
  TRACE_THREAD_COUNT,
  TRACE_TIDS_PER_TILE = 32,
};

_Static_assert(TRACE_THREAD_COUNT <= TRACE_TIDS_PER_TILE, "each thread of a tile needs a tid");

// `microthread` may be MAIN_THREAD, which is negative.
static inline uint32_t trace_thread(int microthread) {
  return microthread < 0 ? TRACE_MAIN_THREAD : (uint32_t)(TRACE_FIRST_MICROTHREAD + microthread);
}

static inline uint32_t trace_pid(uint32_t tile) {
  return tile + 1;
}

static inline uint32_t trace_tid(uint32_t tile, uint32_t thread) {
  return trace_pid(tile) * TRACE_TIDS_PER_TILE + thread;
}

static inline uint64_t trace_tile_of(uint64_t pid) {
  return pid - 1;
}

static inline uint32_t trace_thread_of(uint64_t tid) {
  return tid % TRACE_TIDS_PER_TILE;
}
