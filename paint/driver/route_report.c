// Gathers and words the warnings about routes. One wrong `paint` call may break a route on ten thousand
// tiles. So the mishaps of one kind, color and call make one *story*, which counts its tiles and names the
// first, and each story is one warning.
//
// Tracing a route back to its call takes a search (layout/origin.h). So after the first MAX_TRACED tiles, a
// tile joins the story of the latest one that had the same route and mishap.
#include "driver/route_report.h"

#include "syntax/syntax.h"

#include <inttypes.h>

enum { MAX_RING_SHOWN = 16, MAX_TRACED = 4096 };

typedef struct Story {
  Mishap mishap;
  const SiteRoute *route;
  const PaintNode *call;
  uint64_t count; // of tiles, or of rings
  Point first, sender;
  const Passage *ring;
  size_t ring_length;
} Story;

static bool is_before(Point a, Point b) {
  return a.y != b.y ? a.y < b.y : a.x < b.x;
}

static Story *story_of_call(RouteReport *report, Mishap mishap, int color, const PaintNode *call) {
  Arena *arena = report->paint->arena;
  uint64_t key[] = {mishap, (uint64_t)color, (uintptr_t)call};
  Story *story = table_get(&report->stories, key, sizeof key);
  if (story) return story;
  story = ARENA_NEW(arena, Story);
  *story = (Story){.mishap = mishap, .call = call};
  table_put(arena, &report->stories, key, sizeof key, story);
  VEC_PUSH(arena, report->in_order, story);
  return story;
}

// The story that `tile` is now part of, if it has become its first tile; or NULL.
static Story *add_to_story(RouteReport *report, Mishap mishap, Passage by, Point tile, Point sender) {
  const SiteRoute *route = by.route;
  Arena *arena = report->paint->arena;
  uint8_t **counted = &report->counted[route->route.color];
  if (!*counted)
    *counted = arena_alloc(arena, (size_t)report->fabric->width * (size_t)report->fabric->height);
  uint8_t *marks = *counted + tile.y * report->fabric->width + tile.x;
  if (*marks & 1U << mishap) return NULL;
  *marks |= (uint8_t)(1U << mishap);

  struct {
    uint8_t mishap;
    PaintedRoute route;
  } key = {(uint8_t)mishap, *route->painted};
  Story *story = table_get(&report->latest_stories, &key, sizeof key);
  if (story && report->traced >= MAX_TRACED) {
    story->count++;
    return NULL;
  }
  report->traced++;
  story = story_of_call(report, mishap, route->route.color,
                        fabric_route_call(report->fabric, by.tile, route->painted));
  table_put(arena, &report->latest_stories, &key, sizeof key, story);
  if (story->count++ && !is_before(tile, story->first)) return NULL;
  story->route = route;
  story->first = tile;
  story->sender = sender;
  return story;
}

void route_report_end(RouteReport *report, Mishap mishap, Passage by, Point tile, Point sender) {
  if (mishap == MISHAP_OFF_FABRIC && (report->paint->options->host || report->paint->options->vendor)) return;
  add_to_story(report, mishap, by, tile, sender);
}

void route_report_ring(RouteReport *report, const Passage *ring, size_t count, Point sender) {
  const Passage *first = ring;
  for (size_t i = 1; i < count; i++)
    if (is_before(ring[i].tile, first->tile)) first = &ring[i];
  Story *story = add_to_story(report, MISHAP_RING, *first, first->tile, sender);
  if (!story) return;
  story->ring = arena_copy(report->paint->arena, ring, count * sizeof *ring);
  story->ring_length = count;
}

static void print_ring(RouteReport *report, const Story *story) {
  Paint *paint = report->paint;
  const Fabric *fabric = report->fabric;
  Arena *arena = paint->arena;
  Text tiles = {.arena = arena};
  for (size_t i = 0; i < story->ring_length && i < MAX_RING_SHOWN; i++)
    text_printf(&tiles, "%s%s", i ? ", " : "", fabric_point_text(arena, fabric, story->ring[i].tile));
  if (story->ring_length > MAX_RING_SHOWN)
    text_printf(&tiles, " and %zu more tiles", story->ring_length - MAX_RING_SHOWN);
  if (story->count > 1) text_printf(&tiles, " (the first of %" PRIu64 " such rings)", story->count);
  Diagnostic warning = diagnostic_warning(
      CODE_ROUTE_LOOPS, story->call->at,
      "route loops: color %d from tile %s goes round %s for ever; a switch position must lead out "
      "of the ring",
      story->route->route.color, fabric_point_text(arena, fabric, story->sender), text_string(&tiles));
  Table listed = {0};
  for (size_t i = 0; i < story->ring_length && i < MAX_TRACED; i++) {
    const Passage *passage = &story->ring[i];
    const PaintedRoute *painted = passage->route->painted;
    const PaintNode *call = fabric_route_call(fabric, passage->tile, painted);
    if (table_get(&listed, (const void *)&call, sizeof call)) continue;
    table_put(arena, &listed, (const void *)&call, sizeof call, paint);
    diagnostic_note(&warning, call->at, "it passes %s on tile %s", wiring_text(arena, &painted->wiring),
                    fabric_point_text(arena, fabric, passage->tile));
  }
  say_diagnostic(paint->diagnostics, &warning);
}

static void print_end(RouteReport *report, const Story *story) {
  Paint *paint = report->paint;
  Location at = story->call->at;
  int color = story->route->route.color;
  const char *sender = fabric_point_text(paint->arena, report->fabric, story->sender),
             *tiles = tiles_text(paint->arena, report->fabric, story->count, story->first);
  const char *route = wiring_text(paint->arena, &story->route->painted->wiring);
  const Site *site = report->fabric->grid[story->first.y][story->first.x];
  if (story->mishap == MISHAP_OFF_FABRIC) {
    say_warning(paint->diagnostics, CODE_ROUTE_LEAVES_THE_FABRIC, at,
                "route leaves the fabric: color %d from tile %s goes by %s over the edge at %s; clip the "
                "route there, as in [L>CR|R]",
                color, sender, route, tiles);
  } else if (story->mishap == MISHAP_NO_RECEIVER) {
    say_warning(paint->diagnostics, CODE_ROUTE_ENDS_NOWHERE, at,
                "route ends nowhere: color %d from tile %s goes by %s to the core of %s, %s", color, sender,
                route, tiles,
                site->variant
                    ? arena_printf(paint->arena, "where `%s` never receives it", site->variant->name)
                    : "which has no kernel");
  } else {
    Diagnostic warning = diagnostic_warning(
        CODE_ROUTE_ENDS_NOWHERE, at,
        "route ends nowhere: color %d from tile %s goes by %s into %s, where no route takes it from "
        "that side",
        color, sender, route, tiles);
    VEC_EACH (other, site->routes) {
      bool is_bank = route_is_by_header(&other->route);
      if (is_bank ? !(route_colors(&other->route) & 1U << color) : other->route.from_color != color) continue;
      Location there = fabric_route_call(report->fabric, story->first, other->painted)->at;
      if (is_bank)
        diagnostic_note(&warning, there, "there it is kept for the messages of a bank");
      else
        diagnostic_note(&warning, there, "the route there is %s",
                        wiring_text(paint->arena, &other->painted->wiring));
    }
    say_diagnostic(paint->diagnostics, &warning);
  }
}

void route_report_print(RouteReport *report) {
  VEC_EACH (story, report->in_order) {
    if ((*story)->mishap == MISHAP_RING)
      print_ring(report, *story);
    else
      print_end(report, *story);
  }
}
