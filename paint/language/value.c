// Making and printing values.
#include "language/value.h"

#include "layout/color.h"
#include "layout/region.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

PaintValue value_region(Paint *paint, Region region) {
  return (PaintValue){.kind = VALUE_REGION, .region = arena_copy(paint->arena, &region, sizeof region)};
}

ValueList *list_new(Paint *paint, const PaintNode *node, size_t count) {
  paint_charge(paint, node, count);
  ValueList *list = arena_alloc(paint->arena, sizeof(ValueList) + count * sizeof(PaintValue));
  list->count = count;
  return list;
}

ValueMap *map_new(Paint *paint, const PaintNode *node, size_t count) {
  paint_charge(paint, node, count);
  ValueMap *map = arena_alloc(paint->arena, sizeof(ValueMap) + count * sizeof(ValueEntry));
  map->count = count;
  return map;
}

const PaintValue *value_of_key(const ValueMap *map, const char *key) {
  for (size_t i = 0; i < map->count; i++)
    if (map->entries[i].key == key) return &map->entries[i].value;
  return NULL;
}

const char *value_kind_name(PaintValueKind kind) {
  static const char *const names[] = {[VALUE_NONE] = "nothing",
                                      [VALUE_INTEGER] = "an integer",
                                      [VALUE_FLOAT] = "a float",
                                      [VALUE_STRING] = "a string",
                                      [VALUE_LIST] = "a list",
                                      [VALUE_MAP] = "a map",
                                      [VALUE_ROUTE] = "a route",
                                      [VALUE_COLOR] = "a color",
                                      [VALUE_BANK] = "a bank",
                                      [VALUE_REGION] = "a region",
                                      [VALUE_PENDING] = "a placeholder that is not yet filled"};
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

const char *paint_value_text(Paint *paint, PaintValue value) {
  switch (value.kind) {
  case VALUE_INTEGER: return arena_printf(paint->arena, "%" PRId64, value.integer);
  case VALUE_FLOAT: return float_text(paint->arena, value.real);
  case VALUE_STRING: return value.string;
  case VALUE_COLOR: return arena_printf(paint->arena, "color %d", color_number(paint, (int)value.integer));
  case VALUE_BANK: return arena_printf(paint->arena, "bank %" PRId64, value.integer / MESSAGE_BANK_STRIDE);
  case VALUE_ROUTE: return wiring_text(paint->arena, &value.route->route);
  default: return value_kind_name(value.kind);
  }
}
