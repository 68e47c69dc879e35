// The routes that a run changed, as JSON: each route once, with the tiles that were left with it.
#include "base/table.h"
#include "report/report.h"

typedef struct RouteGroup {
  const RouteEnd *first;
  TileSet tiles;
} RouteGroup;

static void put_group(JsonWriter *json, const RouteGroup *group) {
  const Route *route = &group->first->route;
  json_break_line(json);
  json_begin_object(json, NULL);
  json_put_unsigned(json, "color", route->color);
  json_put_unsigned(json, "from", route->from_color);
  json_put_unsigned(json, "start", route->start);
  json_put_bool(json, "ring", route->ring);
  json_put_bool(json, "teardown", group->first->in_teardown);
  json_begin_array(json, "positions");
  for (int i = 0; i < route->position_count; i++) json_put_unsigned(json, NULL, route->positions[i]);
  json_end_array(json);
  json_put_tile_set(json, "tiles", group->tiles);
  json_end_object(json);
}

void report_put_routes(JsonWriter *json, const Outcome *outcome) {
  Arena arena = {0};
  Table known = {0};
  VEC(RouteGroup *) groups = {0};
  VEC_EACH (end, outcome->routes) {
    const Route *route = &end->route;
    uint8_t key[6 + SWITCH_POSITIONS] = {route->color, route->from_color, route->start,
                                         route->ring,  end->in_teardown,  route->position_count};
    for (int i = 0; i < route->position_count; i++) key[6 + i] = route->positions[i];
    RouteGroup *group = table_get(&known, key, sizeof key);
    if (!group) {
      group = ARENA_NEW(&arena, RouteGroup);
      group->first = end;
      table_put(&arena, &known, key, sizeof key, group);
      VEC_PUSH(&arena, groups, group);
    }
    tile_set_add(&arena, &group->tiles, end->tile);
  }
  json_begin_array(json, "routes");
  VEC_EACH (group, groups) put_group(json, *group);
  json_end_array(json);
  arena_free(&arena);
}
