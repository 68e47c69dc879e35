// Spreads a layout out into its tiles, and gathers them into lines again.
#include "layout/board.h"

enum { CELLS_PER_STEP = 8 };

Board board_of_layout(Paint *paint, Region layout) {
  Board board = {paint, layout, .calls = ARENA_NEW(paint->arena, LaidCalls)};
  paint_charge(paint, paint->call, board_cells(&board) / CELLS_PER_STEP);
  board.layout.origin = origin_of_transports(paint, &layout, board.calls);
  board.tiles = ARENA_ARRAY(paint->arena, const Tile *, board_cells(&board));
  LINE_EACH (band, layout.rows) {
    LINE_EACH (run, (const Line *)band->value) {
      for (int y = band->start; y < band->end; y++)
        for (int x = run->start; x < run->end; x++) board.tiles[y * layout.width + x] = run->value;
    }
  }
  return board;
}

static const Tile *changed_tile(Board *board, const Tile *tile, PaintedRoute route) {
  struct __attribute__((packed)) {
    const Tile *tile;
    PaintedRoute route;
  } key = {tile, route};
  const Tile *changed = table_get(&board->changes, &key, sizeof key);
  if (changed) return changed;
  changed = tile_with_route(board->paint, tile, route);
  table_put(board->paint->arena, &board->changes, &key, sizeof key, (void *)changed);
  return changed;
}

void board_add_route(Board *board, int32_t cell, int color, Wiring wiring) {
  const PaintedRoute *own = tile_route(board->tiles[cell], color);
  PaintedRoute route = {(uint8_t)color, wiring};
  if (own && !wiring_merge(&own->wiring, &wiring, &route.wiring)) return;
  board->tiles[cell] = changed_tile(board, board->tiles[cell], route);
  if (route_keeps_its_call(own)) return;
  const PaintNode ***calls = &board->calls->by_color[color];
  if (!*calls) *calls = ARENA_ARRAY(board->paint->arena, const PaintNode *, board_cells(board));
  (*calls)[cell] = board->paint->call;
}

Region board_layout(const Board *board) {
  Paint *paint = board->paint;
  Region layout = board->layout;
  const Tile **next = board->tiles;
  LineBuilder *rows = line_begin(paint);
  for (int y = 0; y < layout.height; y++) {
    LineBuilder *row = line_begin(paint);
    for (int x = 0; x < layout.width; x++) line_add(row, x, x + 1, *next++);
    line_add(rows, y, y + 1, line_finish(paint, row));
  }
  layout.rows = line_finish(paint, rows);
  return layout;
}
