// A layout that can be changed a tile at a time. Transports are laid on one, so that each costs only the
// tiles of its paths, and the whole area is paid for once.
#pragma once

#include "layout/origin.h"

// A *cell* is y * width + x, counted from the layout's corner.
typedef struct Board {
  Paint *paint;
  Region layout;      // its rows are as they were at the start, but its origin is up to date
  const Tile **tiles; // by cell; NULL in a hole
  LaidCalls *calls;
  Table changes; // what a tile becomes when it is given a route
} Board;

Board board_of_layout(Paint *paint, Region layout);
// Merges the route into the tile's own, in the name of the call that is running. If the two do not fit
// together, the tile keeps its own.
void board_add_route(Board *board, int32_t cell, int color, Wiring wiring);
Region board_layout(const Board *board);

static inline size_t board_cells(const Board *board) {
  return (size_t)board->layout.width * (size_t)board->layout.height;
}
