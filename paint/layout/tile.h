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

// origin.h finds the call that painted it.
typedef struct PaintedRoute {
  uint8_t color; // a handle
  Wiring wiring;
} PaintedRoute;

// Messages about a route are mostly about where it leads. So when another is merged into it, it is still
// known by its own call if that gave it outputs. `route` may be NULL.
static inline bool route_keeps_its_call(const PaintedRoute *route) {
  return route && position_outputs(route->wiring.positions[0]);
}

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
// Tiles that hold just one thing.
const Tile *tile_of_route(Paint *paint, int color, Wiring wiring);
const Tile *tile_of_bank(Paint *paint, int first_color);
const Tile *tile_of_pair(Paint *paint, int a, int b);

// NULL if it has none. `tile` may be NULL.
const PaintedRoute *tile_route(const Tile *tile, int color);
// The color's partner on this tile, or else its only partner anywhere, or else NO_INDEX.
int tile_partner(const Paint *paint, const Tile *tile, int color);

// The route takes the place of any that the tile has for its color. `tile` may be NULL.
const Tile *tile_with_route(Paint *paint, const Tile *tile, PaintedRoute route);
const Tile *tile_mirror(Paint *paint, const Tile *tile, Direction direction);

// A tile that two regions both have.
typedef struct Meeting {
  const Region *a, *b;
  Point at;
} Meeting;

// Fails if they conflict.
const Tile *tile_merge(Paint *paint, const Tile *a, const Tile *b, const Meeting *meeting);
// At the meeting, the first region routes the bank that has `color`, and `route` in the second uses that
// color.
_Noreturn void report_bank_conflict(Paint *paint, Location at, const Meeting *meeting, int color,
                                    const PaintedRoute *route);
// `(2, 0)`
const char *point_text(Arena *arena, Point point);
