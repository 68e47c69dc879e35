// Regions: immutable sets of tiles. Errors are reported at the call that is running, and do not return.
#pragma once

#include "layout/line.h"
#include "layout/terminal.h"

typedef struct Origin Origin;

struct Region {
  Point corner;      // of the bounding box; rows and tiles count from it
  int width, height; // 0 if there are no tiles
  const Line *rows;
  const Origin *origin; // of its routes (origin.h), or NULL if it has none
  const Marks *marks;   // NULL if it has no terminals and no transports
};

Region region_rectangle(Paint *paint, Point corner, int64_t width, int64_t height);
// A coordinate, which must stay small enough that sums of a few cannot overflow.
int64_t region_coordinate(Paint *paint, int64_t start, int64_t count, int64_t step);
Region region_move(Paint *paint, Region region, Point by);
Region region_flip(Paint *paint, Region region, Direction direction);

// The origin stays, so a change that gives a tile a route must set a new one.
typedef const Tile *TileChange(Paint *paint, const Tile *tile, const void *context);
Region region_map(Paint *paint, Region region, TileChange *change, const void *context);
// The same tiles, each holding only `tile`.
Region region_layer(Paint *paint, Region region, const Tile *tile);

// Decides a tile that both regions have.
typedef const Tile *TileOverlap(Paint *paint, const Tile *a, const Tile *b, const Meeting *meeting,
                                const void *context);
Region region_overlay(Paint *paint, Region a, Region b, TileOverlap *overlap, const void *context);
Region region_union(Paint *paint, const Region *regions, size_t count);
Region region_repeat(Paint *paint, Region region, int64_t count, Point step);
// Fails unless `count` copies, each `step` from the last, fit the fabric.
void region_check_repeat(Paint *paint, Region region, int64_t count, Point step);

Region region_paint(Paint *paint, Region region, int color, const RouteText *route);
// Each tile's place, ascending by x and then y.
Points region_points(Paint *paint, Region region);
