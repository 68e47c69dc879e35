// Which call painted a route, for the messages that point at it.
//
// A tile does not say. If it did, a `paint` call for each row and another for each column would make every
// tile of a wafer unlike every other. Instead a region has an *origin*, which tells how its routes came
// together: one call painted them all, or two regions were overlaid, or one was mirrored, or transports were
// laid on one. Making an origin takes the same time for any region. To find a call we go back down, at each
// overlay into the part that had the route on that tile.
#pragma once

#include "layout/region.h"

// For each color, NULL or the call that laid its route on each tile, at y * width + x.
typedef struct LaidCalls {
  const PaintNode **by_color[COLOR_HANDLES];
} LaidCalls;

// The call that is running painted every route.
const Origin *origin_of_call(Paint *paint);
// `corner` is that of the two together.
const Origin *origin_of_overlay(Paint *paint, Point corner, const Region *a, const Region *b);
const Origin *origin_of_mirror(Paint *paint, const Region *region, Direction direction);
// `calls` is not copied, and may be added to.
const Origin *origin_of_transports(Paint *paint, const Region *region, const LaidCalls *calls);

// The tile at `at` must have a route for the color.
const PaintNode *route_call(const Region *region, Point at, int color);
