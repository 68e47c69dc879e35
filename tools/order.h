// `order=`: the axes of a data file, outermost first.
#pragma once

#include "data/shape.h"
#include "tool.h"

typedef struct Order {
  Axes axes;    // with their strides in the symbol's blob; `_word` is always among them
  bool uniform; // the tile axes are left out
} Order;

// The map's order.
Order order_default(const MapEntry *entry, Arena *arena);
// A `text` that is NULL or blank gives the default.
bool order_parse(Order *order, Tool *tool, const MapEntry *entry, const char *text, bool may_be_uniform);
// True if the file has each element's words together.
bool order_keeps_elements(const Order *order);
// Reports an order that does not, for a file that holds values rather than words.
bool order_require_elements(const Order *order, Tool *tool, const MapEntry *entry, const char *path);
// The file's words, as strides over the blob.
Shape order_word_shape(const Order *order);
// The axes of the file's values of `type`: `_word` is one only if an element has several, as a struct has.
Axes order_value_axes(const Order *order, ScalarType type);
Shape order_value_shape(const Order *order, ScalarType type);
const char *order_axes_string(const Axes *axes, Arena *arena);
