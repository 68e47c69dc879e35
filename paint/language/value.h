// Paint's values. All are immutable.
#pragma once

#include "context.h"

typedef struct Region Region;

typedef enum PaintValueKind {
  VALUE_NONE, // what a block with no expression gives
  VALUE_INTEGER,
  VALUE_FLOAT,
  VALUE_STRING,
  VALUE_LIST,
  VALUE_MAP,
  VALUE_ROUTE,
  VALUE_COLOR,
  VALUE_BANK,
  VALUE_REGION,
  VALUE_PENDING, // it depends on a placeholder
} PaintValueKind;

// It has no padding, and `integer` covers every member, so that it can be interned.
typedef struct PaintValue {
  PaintValueKind kind;
  int32_t depth; // of a pending value's expression
  union {
    int64_t integer; // also a color's handle, and a bank's first color
    double real;
    const char *string; // from paint_name
    const struct ValueList *list;
    const struct ValueMap *map;
    const struct RouteText *route;
    const Region *region;
    const struct Pending *pending;
  };
} PaintValue;

typedef struct ValueList {
  size_t count;
  PaintValue items[];
} ValueList;

typedef struct ValueEntry {
  const char *key; // from paint_name
  PaintValue value;
} ValueEntry;

typedef struct ValueMap {
  size_t count;
  ValueEntry entries[];
} ValueMap;

static inline PaintValue value_integer(int64_t integer) {
  return (PaintValue){.kind = VALUE_INTEGER, .integer = integer};
}

static inline bool value_is_number(PaintValue value) {
  return value.kind == VALUE_INTEGER || value.kind == VALUE_FLOAT;
}

static inline double value_real(PaintValue number) {
  return number.kind == VALUE_FLOAT ? number.real : (double)number.integer;
}

PaintValue value_region(Paint *paint, Region region);
// The caller fills in the items. Each is a step.
ValueList *list_new(Paint *paint, const PaintNode *node, size_t count);
ValueMap *map_new(Paint *paint, const PaintNode *node, size_t count);
// NULL if the key is absent.
const PaintValue *value_of_key(const ValueMap *map, const char *key);

// `an integer`
const char *value_kind_name(PaintValueKind kind);
// A number as carbide reads it back exactly, a string as it is, and anything else by its kind.
const char *paint_value_text(Paint *paint, PaintValue value);
