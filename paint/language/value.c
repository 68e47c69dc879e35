// Making and printing values.
#include "language/value.h"

#include "layout/color.h"
#include "layout/region.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Value value_region(Paint *paint, Region region) {
  return (Value){.kind = VALUE_REGION, .region = arena_copy(paint->arena, &region, sizeof region)};
}

List *list_new(Paint *paint, const Node *node, size_t count) {
  paint_charge(paint, node, count);
  List *list = arena_alloc(paint->arena, sizeof(List) + count * sizeof(Value));
  list->count = count;
  return list;
}

Map *map_new(Paint *paint, const Node *node, size_t count) {
  paint_charge(paint, node, count);
  Map *map = arena_alloc(paint->arena, sizeof(Map) + count * sizeof(Entry));
  map->count = count;
  return map;
}

const Value *map_value(const Map *map, const char *key) {
  for (size_t i = 0; i < map->count; i++)
    if (map->entries[i].key == key) return &map->entries[i].value;
  return NULL;
}

const char *value_kind_name(ValueKind kind) {
  static const char *const names[] = {
      [VALUE_NOTHING] = "nothing", [VALUE_INTEGER] = "an integer",
      [VALUE_FLOAT] = "a float",   [VALUE_STRING] = "a string",
      [VALUE_LIST] = "a list",     [VALUE_MAP] = "a map",
      [VALUE_ROUTE] = "a route",   [VALUE_COLOR] = "a color",
      [VALUE_REGION] = "a region", [VALUE_PENDING] = "a placeholder that is not yet filled"};
  return names[kind];
}

static const char *float_text(Arena *arena, double real) {
  const char *text = NULL;
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    text = arena_printf(arena, "%.*g", digits, real);
    if (strtod(text, NULL) == real) break;
  }
  return strpbrk(text, ".e") ? text : arena_printf(arena, "%s.0", text);
}

const char *value_text(Paint *paint, Value value) {
  switch (value.kind) {
  case VALUE_INTEGER: return arena_printf(paint->arena, "%" PRId64, value.integer);
  case VALUE_FLOAT: return float_text(paint->arena, value.real);
  case VALUE_STRING: return value.string;
  case VALUE_COLOR: return arena_printf(paint->arena, "color %d", color_number(paint, (int)value.integer));
  case VALUE_ROUTE: return wiring_text(paint->arena, &value.route->route);
  default: return value_kind_name(value.kind);
  }
}
