// The engine's ways to make many steps of a core at once. Each must do just what core_step would, and leaves
// to core_step whatever is unusual: a warning, a fault, the register window.
#pragma once

#include "fast/parts.h"

typedef enum Progress {
  PROGRESS_STALLED,  // the core lacks a stamp, or has reached the limit, and will be woken
  PROGRESS_MOVED,    // it is now doing something else
  PROGRESS_DECLINED, // its next step needs the general way
} Progress;

// ---- straight.c
// Goes on from a step of the main thread at the core's clock, for as long as that thread is sure to keep the
// core. If it is in a transfer, no other thread may be. It declines if nothing came of it.
Progress straight_run(FastBand *fast, Core *core);

// ---- errands.c
// For a core whose main thread waits for microthreads.
Progress errands_run(FastBand *fast, Core *core);
