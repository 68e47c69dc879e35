// Paint's values. All are immutable.
#pragma once

#include "context.h"

typedef struct Region Region;

typedef enum ValueKind {
  VALUE_NOTHING, // what a block with no expression gives
  VALUE_INTEGER,
  VALUE_FLOAT,
  VALUE_STRING,
  VALUE_LIST,
  VALUE_MAP,
  VALUE_ROUTE,
  VALUE_COLOR,
  VALUE_REGION,
  VALUE_PENDING, // it depends on a placeholder
} ValueKind;

// It has no padding, and `integer` covers every member, so that it can be interned.
typedef struct Value {
  ValueKind kind;
  int32_t depth; // of a pending value's expression
  union {
    int64_t integer; // a color's handle too
    double real;
    const char *string; // from paint_name
    const struct List *list;
    const struct Map *map;
    const struct RouteText *route;
    const Region *region;
    const struct Pending *pending;
  };
} Value;

typedef struct List {
  size_t count;
  Value items[];
} List;

typedef struct Entry {
  const char *key; // from paint_name
  Value value;
} Entry;

typedef struct Map {
  size_t count;
  Entry entries[];
} Map;

static inline Value value_integer(int64_t integer) {
  return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline bool value_is_number(Value value) {
  return value.kind == VALUE_INTEGER || value.kind == VALUE_FLOAT;
}

static inline double value_real(Value number) {
  return number.kind == VALUE_FLOAT ? number.real : (double)number.integer;
}

Value value_region(Paint *paint, Region region);
// The caller fills in the items. Each is a step.
List *list_new(Paint *paint, const Node *node, size_t count);
Map *map_new(Paint *paint, const Node *node, size_t count);
// NULL if the key is absent.
const Value *map_value(const Map *map, const char *key);

// `an integer`
const char *value_kind_name(ValueKind kind);
// A number as carbide reads it back exactly, a string as it is, and anything else by its kind.
const char *value_text(Paint *paint, Value value);
