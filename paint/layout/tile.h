// What one tile holds. Every part is interned, so tiles that are alike are one pointer.
#pragma once

#include "language/value.h"
#include "layout/route.h"

// What a `code` call put on a tile.
typedef struct TileCode {
  const PaintNode *call;
  const char *kernel;
  const ValueMap *bindings, *attributes;
} TileCode;

typedef struct PaintedRoute {
  const PaintNode *call;
  uint8_t color; // a handle
  Wiring wiring;
  uint8_t padding[6]; // zero
} PaintedRoute;

typedef struct Routes {
  size_t count;
  PaintedRoute items[]; // by color
} Routes;

typedef struct Pairs {
  uint8_t partner_after[COLOR_HANDLES]; // one more than each color's partner, or 0
} Pairs;

// Any part may be NULL.
typedef struct Tile {
  const TileCode *code;
  const char *name;
  const Routes *routes;
  const Pairs *pairs;
} Tile;

const Tile *tile_intern(Paint *paint, Tile tile);
// Tiles that hold just one thing. A route's call is the one that is running.
const Tile *tile_of_route(Paint *paint, int color, Wiring wiring);
const Tile *tile_of_bank(Paint *paint, int first_color);
const Tile *tile_of_pair(Paint *paint, int a, int b);

// NULL if it has none. `tile` may be NULL.
const PaintedRoute *tile_route(const Tile *tile, int color);
// The color's partner on this tile, or else its only partner anywhere, or else NO_INDEX.
int tile_partner(const Paint *paint, const Tile *tile, int color);

const Tile *tile_mirror(Paint *paint, const Tile *tile, Direction direction);
// Fails, naming the tile as `at`, if they conflict.
const Tile *tile_merge(Paint *paint, const Tile *a, const Tile *b, Point at);
// `bank` is the tile's entry for the color that `route` gives or takes.
_Noreturn void report_bank_conflict(Paint *paint, Location at, Point tile, const PaintedRoute *bank,
                                    const PaintedRoute *route);
// `(2, 0)`
const char *point_text(Arena *arena, Point point);
