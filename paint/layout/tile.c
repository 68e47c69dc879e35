// Making, mirroring and merging tiles. A tile holds at most one kernel, one name, one route for each color,
// and a partner for each color. Two tiles merge where regions overlap, and that is where conflicts are found:
// two kernels, two partners, or two routes for one color that do not fit together. `[L>]` and `[>R]` do fit,
// and make `[L>R]`. A message about a conflict points at the calls that made both sides. A bank counts as a
// route on each of its colors, so nothing else can use them on its tiles.
#include "layout/tile.h"

#include "layout/color.h"
#include "layout/origin.h"
#include "syntax/syntax.h"

#include <inttypes.h>

// Laid out as the longest Routes.
typedef struct RoutesBuilder {
  size_t count;
  PaintedRoute items[COLOR_COUNT];
} RoutesBuilder;

_Static_assert(sizeof(PaintedRoute) == 1 + sizeof(Wiring), "interned bytes have no hidden padding");

static const Routes *routes_finish(Paint *paint, const RoutesBuilder *builder) {
  return paint_intern(paint, builder, sizeof(Routes) + builder->count * sizeof(PaintedRoute));
}

const char *point_text(Arena *arena, Point point) {
  return arena_printf(arena, "(%" PRId64 ", %" PRId64 ")", point.x, point.y);
}

const Tile *tile_intern(Paint *paint, Tile tile) {
  return paint_intern(paint, &tile, sizeof tile);
}

const Tile *tile_of_route(Paint *paint, int color, Wiring wiring) {
  RoutesBuilder builder = {1, {{.color = (uint8_t)color, .wiring = wiring}}};
  return tile_intern(paint, (Tile){.routes = routes_finish(paint, &builder)});
}

const Tile *tile_of_bank(Paint *paint, int first_color) {
  RoutesBuilder builder = {.count = MESSAGE_BANK_COLORS};
  for (int i = 0; i < MESSAGE_BANK_COLORS; i++)
    builder.items[i] = (PaintedRoute){.color = (uint8_t)(first_color + i)};
  return tile_intern(paint, (Tile){.routes = routes_finish(paint, &builder)});
}

const Tile *tile_of_pair(Paint *paint, int a, int b) {
  paint_before_effect(paint);
  Pairs pairs = {0};
  pairs.partner_after[a] = (uint8_t)(b + 1);
  pairs.partner_after[b] = (uint8_t)(a + 1);
  paint->colors.partners[a] |= UINT64_C(1) << b;
  paint->colors.partners[b] |= UINT64_C(1) << a;
  return tile_intern(paint, (Tile){.pairs = paint_intern(paint, &pairs, sizeof pairs)});
}

const PaintedRoute *tile_route(const Tile *tile, int color) {
  for (size_t i = 0; tile && tile->routes && i < tile->routes->count; i++)
    if (tile->routes->items[i].color == color) return &tile->routes->items[i];
  return NULL;
}

int tile_partner(const Paint *paint, const Tile *tile, int color) {
  if (tile && tile->pairs && tile->pairs->partner_after[color]) return tile->pairs->partner_after[color] - 1;
  uint64_t partners = paint->colors.partners[color];
  return __builtin_popcountll(partners) == 1 ? __builtin_ctzll(partners) : NO_INDEX;
}

const Tile *tile_mirror(Paint *paint, const Tile *tile, Direction direction) {
  if (!tile->routes) return tile;
  RoutesBuilder builder = {.count = tile->routes->count};
  for (size_t i = 0; i < builder.count; i++) {
    builder.items[i] = tile->routes->items[i];
    builder.items[i].wiring = wiring_mirror(builder.items[i].wiring, direction);
  }
  Tile mirrored = *tile;
  mirrored.routes = routes_finish(paint, &builder);
  return tile_intern(paint, mirrored);
}

const Tile *tile_with_route(Paint *paint, const Tile *tile, PaintedRoute route) {
  Tile changed = tile ? *tile : (Tile){0};
  size_t count = changed.routes ? changed.routes->count : 0, i = 0;
  RoutesBuilder builder = {0};
  for (; i < count && changed.routes->items[i].color < route.color; i++)
    builder.items[builder.count++] = changed.routes->items[i];
  builder.items[builder.count++] = route;
  for (; i < count; i++)
    if (changed.routes->items[i].color != route.color)
      builder.items[builder.count++] = changed.routes->items[i];
  changed.routes = routes_finish(paint, &builder);
  return tile_intern(paint, changed);
}

void report_bank_conflict(Paint *paint, Location at, const Meeting *meeting, int color,
                          const PaintedRoute *route) {
  int bank = color / MESSAGE_BANK_STRIDE, first = (int)message_bank_color((unsigned)bank);
  Diagnostic error = diagnostic_error(
      CODE_ROUTE_CONFLICT, at,
      "route conflict: tile %s routes the messages of bank %d, which is colors %d "
      "to %d, and has a route that uses color %d; use another color or bank",
      point_text(paint->arena, meeting->at), bank, first, first + MESSAGE_BANK_COLORS - 1, color);
  diagnostic_note(&error, route_call(meeting->a, meeting->at, color)->at, "the bank is routed here");
  diagnostic_note(&error, route_call(meeting->b, meeting->at, route->color)->at, "the route is %s",
                  wiring_text(paint->arena, &route->wiring));
  paint_fail_with(paint, &error);
}

static PaintedRoute merge_route(Paint *paint, const PaintedRoute *a, const PaintedRoute *b,
                                const Meeting *meeting) {
  PaintedRoute merged = *a;
  if (wiring_merge(&a->wiring, &b->wiring, &merged.wiring)) return merged;
  Point at = meeting->at;
  if (wiring_is_by_header(&a->wiring)) report_bank_conflict(paint, paint->call->at, meeting, a->color, b);
  if (wiring_is_by_header(&b->wiring))
    report_bank_conflict(paint, paint->call->at, &(Meeting){meeting->b, meeting->a, at}, a->color, a);
  Diagnostic error = diagnostic_error(
      CODE_ROUTE_CONFLICT, paint->call->at,
      "route conflict: tile %s has two routes for color %d; use another color, or one route with "
      "switch positions",
      point_text(paint->arena, at), color_number(paint, a->color));
  diagnostic_note(&error, route_call(meeting->a, at, a->color)->at, "one is %s",
                  wiring_text(paint->arena, &a->wiring));
  diagnostic_note(&error, route_call(meeting->b, at, a->color)->at, "the other is %s",
                  wiring_text(paint->arena, &b->wiring));
  paint_fail_with(paint, &error);
}

static const Routes *merge_routes(Paint *paint, const Routes *a, const Routes *b, const Meeting *meeting) {
  if (!a || !b) return a ? a : b;
  RoutesBuilder builder = {0};
  for (size_t i = 0, j = 0; i < a->count || j < b->count; builder.count++) {
    int ours = i < a->count ? a->items[i].color : COLOR_HANDLES;
    int theirs = j < b->count ? b->items[j].color : COLOR_HANDLES;
    if (ours == theirs)
      builder.items[builder.count] = merge_route(paint, &a->items[i++], &b->items[j++], meeting);
    else
      builder.items[builder.count] = ours < theirs ? a->items[i++] : b->items[j++];
  }
  return routes_finish(paint, &builder);
}

static const Pairs *merge_pairs(Paint *paint, const Pairs *a, const Pairs *b, Point at) {
  if (!a || !b) return a ? a : b;
  Pairs merged = *a;
  for (int color = 0; color < COLOR_HANDLES; color++) {
    int ours = a->partner_after[color], theirs = b->partner_after[color];
    if (ours && theirs && ours != theirs)
      paint_fail(paint, CODE_TWO_PARTNERS, paint->call->at,
                 "two partners: on tile %s, color %d is paired with both color %d and color %d",
                 point_text(paint->arena, at), color_number(paint, color), color_number(paint, ours - 1),
                 color_number(paint, theirs - 1));
    if (theirs) merged.partner_after[color] = (uint8_t)theirs;
  }
  return paint_intern(paint, &merged, sizeof merged);
}

const Tile *tile_merge(Paint *paint, const Tile *a, const Tile *b, const Meeting *meeting) {
  if (a->code && b->code) {
    Diagnostic error =
        diagnostic_error(CODE_TWO_KERNELS, paint->call->at, "two kernels on tile %s; a tile runs at most one",
                         point_text(paint->arena, meeting->at));
    diagnostic_note(&error, a->code->call->at, "one is `%s`", a->code->kernel);
    diagnostic_note(&error, b->code->call->at, "the other is `%s`", b->code->kernel);
    paint_fail_with(paint, &error);
  }
  // A name belongs to a kernel: a named overlay of routes does not rename the kernels under it.
  Tile merged = a->code || (!b->code && a->name) ? *a : *b;
  merged.routes = merge_routes(paint, a->routes, b->routes, meeting);
  merged.pairs = merge_pairs(paint, a->pairs, b->pairs, meeting->at);
  return tile_intern(paint, merged);
}
