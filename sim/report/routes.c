// The routes that a run changed, as JSON: each route once, with the tiles that were left with it.
#include "base/table.h"
#include "report/report.h"

typedef struct RouteGroup {
  const RouteEnd *first;
  VEC(TileRun) tiles;
} RouteGroup;

static void add_group(Text *json, const RouteGroup *group) {
  const Route *route = &group->first->route;
  text_printf(json, "{\"color\":%u,\"from\":%u,\"start\":%u,\"ring\":%s,\"teardown\":%s,\"positions\":[",
              route->color, route->from_color, route->start, route->ring ? "true" : "false",
              group->first->in_teardown ? "true" : "false");
  for (int i = 0; i < route->position_count; i++)
    text_printf(json, "%s%u", i ? "," : "", route->positions[i]);
  text_add(json, "],\"tiles\":[");
  VEC_EACH (run, group->tiles)
    text_printf(json, "%s%u,%u,%u", run == group->tiles.items ? "" : ",", run->first, run->count, run->step);
  text_add(json, "]}");
}

void report_add_routes(Text *json, const Outcome *outcome) {
  Arena *arena = json->arena;
  Table known = {0};
  VEC(RouteGroup *) groups = {0};
  VEC_EACH (end, outcome->routes) {
    const Route *route = &end->route;
    uint8_t key[6 + SWITCH_POSITIONS] = {route->color, route->from_color, route->start,
                                         route->ring,  end->in_teardown,  route->position_count};
    for (int i = 0; i < route->position_count; i++) key[6 + i] = route->positions[i];
    RouteGroup *group = table_get(&known, key, sizeof key);
    if (!group) {
      group = ARENA_NEW(arena, RouteGroup);
      group->first = end;
      table_put(arena, &known, key, sizeof key, group);
      VEC_PUSH(arena, groups, group);
    }
    if (!group->tiles.count || !tile_run_extend(&group->tiles.items[group->tiles.count - 1], end->tile))
      VEC_PUSH(arena, group->tiles, (TileRun){end->tile, 1, 1});
  }
  text_add(json, ",\"routes\":[");
  VEC_EACH (group, groups) {
    text_add(json, group == groups.items ? "\n" : ",\n");
    add_group(json, *group);
  }
  text_add(json, "]");
}
