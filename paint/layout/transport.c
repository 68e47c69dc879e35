// Routes the transports. A transport's two terminals have equally many tiles. The nth source and the nth sink
// are a *pair*, and each pair gets a path of its own. A path is a list of *hops*, each the position that one
// tile's router needs, such as `L>U`. Paths may not share a color on a tile. If the terminals' colors differ,
// a path leaves on the first and swaps to the second at its turn, so two paths can cross.
//
// We first try *corners*, paths with at most one turn: all starting in one direction, then all in the other,
// and then each in whichever direction fits. If that fails and there is only one color, a pair with no free
// corner takes its shortest path, by breadth-first search. Earlier paths may wall a pair in; it then goes
// first, and we start again, up to MAX_REORDERINGS times. This may miss a routing that exists. The error
// names the obstacle that the first attempt met.
//
// A layout may have a transport in every row, so nothing here costs the whole area more than once. The maps
// of cells are shared, and cleared where they were marked. A search first keeps to the cells that a path with
// a small *detour* could pass, and allows more only if that fails. It finds the same path as one with no
// bound.
#include "layout/transport.h"

#include "layout/board.h"
#include "layout/color.h"
#include "syntax/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REORDERINGS = 16, TILES_PER_STEP = 8, FIRST_DETOUR = 2, DETOUR_GROWTH = 8 };

// What a path puts on one tile.
typedef struct Hop {
  int32_t cell; // y * width + x
  uint8_t position;
  bool arriving; // it is on the sink's color, where that is another
  bool swaps;
} Hop;

typedef struct Router {
  Paint *paint;
  Board board;
  Points sources, sinks;
  int colors[2]; // the sources' and the sinks'
  VEC(Hop) hops;
  uint8_t *taken;     // for each cell, a bit for each of the two colors that a path or an end uses there
  Hop obstacle;       // the first hop that did not fit
  uint8_t *came_from; // for each cell, one more than the port by which the search entered it, or 0
  int32_t *frontier;  // the cells that the search has entered, in order
} Router;

static int32_t cell_of(const Router *router, Point point) {
  return (int32_t)(point.y * router->board.layout.width + point.x);
}

static Point point_of(const Router *router, int32_t cell) {
  return (Point){cell % router->board.layout.width, cell / router->board.layout.width};
}

static Wiring hop_wiring(Hop hop) {
  return (Wiring){.positions = {hop.position}, .position_count = 1, .swaps = hop.swaps};
}

// A path may use a route that is already painted, if that is the route that it needs.
static bool fits(const Router *router, Hop hop) {
  bool is_end = position_input(hop.position) == PORT_C || hop.position & 1U << PORT_C;
  if (!is_end && router->taken[hop.cell] & 1U << hop.arriving) return false;
  const Tile *tile = router->board.tiles[hop.cell];
  if (hop.swaps && tile_partner(router->paint, tile, router->colors[1]) != router->colors[0]) return false;
  const PaintedRoute *painted = tile_route(tile, router->colors[hop.arriving]);
  Wiring wanted = hop_wiring(hop), merged;
  if (!painted || wiring_merge(&painted->wiring, &wanted, &merged)) return true;
  // An end may have a switch or more outputs of its own, so long as one position does what the path needs.
  for (int i = 0; is_end && painted->wiring.swaps == hop.swaps && i < painted->wiring.position_count; i++) {
    uint8_t position = painted->wiring.positions[i];
    if (position_input(position) == position_input(hop.position) && position & position_outputs(hop.position))
      return true;
  }
  return false;
}

static bool add_hop(Router *router, Hop hop) {
  if (!fits(router, hop)) {
    router->obstacle = hop;
    return false;
  }
  router->taken[hop.cell] |= (uint8_t)(1U << hop.arriving);
  VEC_PUSH(router->paint->arena, router->hops, hop);
  return true;
}

static void take_ends(Router *router, size_t pair) {
  router->taken[cell_of(router, router->sources.items[pair])] |= 1U;
  router->taken[cell_of(router, router->sinks.items[pair])] |=
      router->colors[0] == router->colors[1] ? 1U : 2U;
}

// Takes back the hops of one pair's path, which start at `first`.
static void withdraw(Router *router, size_t first, size_t pair) {
  while (router->hops.count > first) {
    Hop hop = router->hops.items[--router->hops.count];
    router->taken[hop.cell] &= (uint8_t) ~(1U << hop.arriving);
  }
  take_ends(router, pair);
}

static void clear_paths(Router *router) {
  VEC_EACH (hop, router->hops) router->taken[hop->cell] = 0;
  VEC_EACH (source, router->sources) router->taken[cell_of(router, *source)] = 0;
  VEC_EACH (sink, router->sinks) router->taken[cell_of(router, *sink)] = 0;
  router->hops.count = 0;
}

static void start_over(Router *router) {
  clear_paths(router);
  for (size_t pair = 0; pair < router->sources.count; pair++) take_ends(router, pair);
}

static int64_t distance(Point a, Point b) {
  return llabs(a.x - b.x) + llabs(a.y - b.y);
}

static Port heading(Point from, Point to, Direction first) {
  if (from.x != to.x && (first == HORIZONTAL || from.y == to.y)) return from.x < to.x ? PORT_R : PORT_L;
  if (from.y != to.y) return from.y < to.y ? PORT_U : PORT_D;
  return PORT_C;
}

// A straight path has no turn to swap colors at: it swaps at its second tile or, with the other direction,
// its last.
static bool lay_corner(Router *router, size_t pair, Direction first) {
  Point at = router->sources.items[pair], to = router->sinks.items[pair];
  bool straight = at.x == to.x || at.y == to.y, must_swap = router->colors[0] != router->colors[1],
       arriving = false;
  size_t start = router->hops.count;
  paint_charge(router->paint, router->paint->call, (size_t)distance(at, to) / TILES_PER_STEP);
  for (Port input = PORT_C;;) {
    Port output = heading(at, to, first);
    bool turns = input != PORT_C && (output != port_opposite(input) || (straight && first == VERTICAL));
    bool swaps = must_swap && !arriving && (turns || output == PORT_C);
    arriving |= swaps;
    if (!add_hop(router, (Hop){cell_of(router, at), position_of(input, 1U << output), arriving, swaps})) {
      withdraw(router, start, pair);
      return false;
    }
    if (output == PORT_C) return true;
    at = (Point){at.x + port_dx(output), at.y + port_dy(output)};
    input = port_opposite(output);
  }
}

// With `may_differ`, a path that cannot start along `first` tries the other direction.
static bool lay_corners(Router *router, Direction first, bool may_differ) {
  start_over(router);
  for (size_t pair = 0; pair < router->sources.count; pair++)
    if (!lay_corner(router, pair, first) &&
        !(may_differ && lay_corner(router, pair, first == HORIZONTAL ? VERTICAL : HORIZONTAL)))
      return false;
  return true;
}

static void lay_found_path(Router *router, Point at) {
  for (Port output = PORT_C;;) {
    Port input = (Port)(router->came_from[cell_of(router, at)] - 1);
    add_hop(router, (Hop){.cell = cell_of(router, at), .position = position_of(input, 1U << output)});
    if (input == PORT_C) return;
    at = (Point){at.x + port_dx(input), at.y + port_dy(input)};
    output = port_opposite(input);
  }
}

// One breadth-first search, for a path of at most `longest` links.
typedef struct Search {
  Point goal;
  int64_t longest, length; // `length` is that of the paths to the cells that are being left
  size_t count;            // of the frontier
  bool was_bounded;        // it has passed over a cell that a longer path could use
} Search;

static void search_from(Router *router, Search *search, int32_t cell) {
  const Region *layout = &router->board.layout;
  Point at = point_of(router, cell);
  for (Port output = PORT_L; output < PORT_C; output++) {
    Point to = {at.x + port_dx(output), at.y + port_dy(output)};
    if (to.x < 0 || to.y < 0 || to.x >= layout->width || to.y >= layout->height) continue;
    int32_t neighbour = cell_of(router, to);
    Hop leaving = {.cell = cell, .position = position_of((Port)(router->came_from[cell] - 1), 1U << output)},
        ending = {.cell = neighbour, .position = position_of(port_opposite(output), 1U << PORT_C)};
    int64_t left = distance(to, search->goal);
    if (router->came_from[neighbour] || !fits(router, leaving) || (!left && !fits(router, ending))) continue;
    if (search->length + 1 + left > search->longest) {
      search->was_bounded = true;
      continue;
    }
    router->came_from[neighbour] = (uint8_t)(port_opposite(output) + 1);
    router->frontier[search->count++] = neighbour;
  }
}

static bool lay_within(Router *router, Point source, Search *search) {
  int32_t goal = cell_of(router, search->goal);
  router->frontier[search->count++] = cell_of(router, source);
  router->came_from[router->frontier[0]] = PORT_C + 1;
  for (size_t next = 0; next < search->count && !router->came_from[goal]; search->length++) {
    paint_charge(router->paint, router->paint->call, search->count - next);
    for (size_t end = search->count; next < end; next++) search_from(router, search, router->frontier[next]);
  }
  bool found = router->came_from[goal];
  if (found) lay_found_path(router, search->goal);
  for (size_t i = 0; i < search->count; i++) router->came_from[router->frontier[i]] = 0;
  return found;
}

static bool lay_shortest(Router *router, size_t pair) {
  Point source = router->sources.items[pair], sink = router->sinks.items[pair];
  for (int64_t detour = FIRST_DETOUR;; detour *= DETOUR_GROWTH) {
    Search search = {.goal = sink, .longest = distance(source, sink) + detour};
    if (lay_within(router, source, &search)) return true;
    if (!search.was_bounded) return false;
  }
}

static void move_to_front(Points *points, size_t index) {
  Point moved = points->items[index];
  memmove(points->items + 1, points->items, index * sizeof(Point));
  points->items[0] = moved;
}

// A pair that earlier paths have walled in goes first in the next attempt.
static bool lay_searched(Router *router) {
  for (int attempt = 0; attempt < MAX_REORDERINGS; attempt++) {
    start_over(router);
    size_t pair = 0;
    while (pair < router->sources.count &&
           (lay_corner(router, pair, VERTICAL) || lay_corner(router, pair, HORIZONTAL) ||
            lay_shortest(router, pair)))
      pair++;
    if (pair == router->sources.count) return true;
    if (pair == 0) break;
    move_to_front(&router->sources, pair);
    move_to_front(&router->sinks, pair);
  }
  return false;
}

static _Noreturn void report_obstacle(const Router *router, const Transport *transport, Hop hop) {
  Paint *paint = router->paint;
  const Tile *tile = router->board.tiles[hop.cell];
  Point at = point_add(router->board.layout.corner, point_of(router, hop.cell));
  const char *place = point_text(paint->arena, at);
  int color = color_number(paint, router->colors[hop.arriving]);
  if (hop.swaps && tile_partner(paint, tile, router->colors[1]) != router->colors[0])
    paint_fail(paint, CODE_CANNOT_ROUTE, transport->call->at,
               "cannot route `%s` to `%s`: on tile %s, color %d is not the partner of color %d; join them "
               "with `colorpair`",
               transport->from, transport->to, place, color, color_number(paint, router->colors[0]));
  const PaintedRoute *painted = tile_route(tile, router->colors[hop.arriving]);
  Diagnostic error = diagnostic_error(CODE_CANNOT_ROUTE, transport->call->at,
                                      "cannot route `%s` to `%s`: on tile %s, color %d is %s",
                                      transport->from, transport->to, place, color,
                                      painted ? "already in use" : "needed by two of its paths");
  if (painted && wiring_is_by_header(&painted->wiring))
    diagnostic_note(&error, route_call(&router->board.layout, at, painted->color)->at,
                    "there it is kept for the messages of a bank");
  else if (painted)
    diagnostic_note(&error, route_call(&router->board.layout, at, painted->color)->at,
                    "its route there is %s", wiring_text(paint->arena, &painted->wiring));
  paint_fail_with(paint, &error);
}

static void find_paths(Router *router, const Transport *transport) {
  // Paths leave a row of sources upright, and a column level, so that they do not run along one another.
  const Points *sources = &router->sources;
  bool is_column = sources->count > 1 && sources->items[0].x == sources->items[1].x;
  Direction across = is_column ? HORIZONTAL : VERTICAL, along = is_column ? VERTICAL : HORIZONTAL;
  if (lay_corners(router, across, false)) return;
  Hop obstacle = router->obstacle;
  if (lay_corners(router, along, false) || lay_corners(router, across, true) ||
      lay_corners(router, along, true))
    return;
  if (router->colors[0] != router->colors[1] || !lay_searched(router))
    report_obstacle(router, transport, obstacle);
}

// Counted from the layout's corner.
static Points ends_of(const Router *router, const Marks *marks, const Terminals *terminals) {
  Point corner = router->board.layout.corner;
  Points points = terminals_points(router->paint, marks, terminals);
  VEC_EACH (point, points) *point = (Point){point->x - corner.x, point->y - corner.y};
  return points;
}

static void route_transport(Router *router, const Marks *marks, const Transport *transport) {
  Paint *paint = router->paint;
  router->sources = ends_of(router, marks, &transport->sources);
  router->sinks = ends_of(router, marks, &transport->sinks);
  router->colors[0] = transport->sources.items[0]->color;
  router->colors[1] = transport->sinks.items[0]->color;
  if (router->sources.count != router->sinks.count)
    paint_fail(paint, CODE_CANNOT_ROUTE, transport->call->at,
               "cannot route `%s` to `%s`: one has %zu tiles and the other %zu", transport->from,
               transport->to, router->sources.count, router->sinks.count);
  if (router->colors[0] == router->colors[1])
    paint_extension(paint, transport->call->at, "a transport on one color");
  find_paths(router, transport);
  VEC_EACH (hop, router->hops)
    board_add_route(&router->board, hop->cell, router->colors[hop->arriving], hop_wiring(*hop));
  clear_paths(router);
}

Region route_transports(Paint *paint, Region layout) {
  const Marks *marks = marks_connect(paint, layout.marks);
  layout.marks = NULL;
  if (!marks || !marks->transports.count) return layout;
  Router router = {.paint = paint, .board = board_of_layout(paint, layout)};
  size_t cells = board_cells(&router.board);
  router.taken = arena_alloc(paint->arena, cells);
  router.came_from = arena_alloc(paint->arena, cells);
  router.frontier = ARENA_ARRAY(paint->arena, int32_t, cells);
  VEC_EACH (transport, marks->transports) {
    paint->call = (*transport)->call;
    if (!(*transport)->sources.count) report_loose_transport(paint, marks, *transport);
    route_transport(&router, marks, *transport);
  }
  return board_layout(&router.board);
}
