// Paint's front end, as a library: from source text to a layout, with no kernel compiled.
//
//   Paint paint = {.arena = &arena, .diagnostics = &diagnostics, .options = &options};
//   Region layout;
//   if (paint_evaluate(&paint, "bench.paint", &layout)) ...
//   arena_free(&arena);
//
// It reads only through `options.sources`, speaks only to the diagnostics' sink, and keeps all that it makes
// in the arena, so a program may call it any number of times, each with a new Paint. Both callbacks may run
// on another thread, while the caller's waits.
#pragma once

#include "layout/region.h"

// The layout has its transports routed, and its corner at (0, 0) unless `vendor` is given. False after an
// error.
bool paint_evaluate(Paint *paint, const char *path, Region *layout);
