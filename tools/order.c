// Matches the names in `order=` with a symbol's axes.
#include "order.h"

#include <string.h>

#define SEPARATORS " ,\t\n"

static Strings split_names(Arena *arena, const char *text) {
  Strings names = {0};
  while (*(text += strspn(text, SEPARATORS))) {
    size_t length = strcspn(text, SEPARATORS);
    VEC_PUSH(arena, names, string_nfc(arena, text, length));
    text += length;
  }
  return names;
}

const char *order_axes_string(const Axes *axes, Arena *arena) {
  Text text = {.arena = arena};
  axes_format(axes, &text);
  return arena_printf(arena, "[ %s%s]", text_string(&text), text.length ? " " : "");
}

Order order_default(const MapEntry *entry, Arena *arena) {
  return (Order){.axes = symbol_axes(entry->symbol, &entry->footprint, arena)};
}

// Axes that were declared with one name are meant in the map's order, so `y x x` serves as well as `y x x_`.
// A tile axis that the map leaves out is meant only if the name comes often enough to include it.
static const Axis *find_axis(const Axes *axes, const bool taken[MAX_AXES], const Strings *names, size_t at) {
  const char *name = names->items[at];
  const Axis *shown = NULL, *hidden = NULL;
  size_t uses = 0, shown_count = 0;
  for (size_t i = at; i < names->count; i++) uses += string_equal(names->items[i], name);
  for (size_t i = axes->count; i-- > 0;) {
    const Axis *axis = &axes->items[i];
    if (taken[i] || (!string_equal(axis->name, name) && !string_equal(axis->declared, name))) continue;
    *(axis->shown ? &shown : &hidden) = axis;
    shown_count += axis->shown;
  }
  return hidden && uses > shown_count ? hidden : shown;
}

static const char *describe_stray(const Axes *axes, Arena *arena, const char *name) {
  for (size_t i = 0; i < axes->count; i++)
    if (string_equal(axes->items[i].name, name))
      return arena_printf(arena, "the axis '%s' is repeated", name);
  return arena_printf(arena, "the axis '%s' is unknown", name);
}

// NULL, or what is wrong.
static const char *arrange(Order *order, Arena *arena, const Axes *axes, const Strings *names,
                           bool may_be_uniform) {
  bool taken[MAX_AXES] = {0};
  *order = (Order){.uniform = may_be_uniform};
  for (size_t i = 0; i < names->count; i++) {
    const Axis *axis = find_axis(axes, taken, names, i);
    if (!axis) return describe_stray(axes, arena, names->items[i]);
    taken[axis - axes->items] = true;
    if (axis->kind == AXIS_TILE) order->uniform = false;
    order->axes.items[order->axes.count] = *axis;
    order->axes.items[order->axes.count++].shown = true;
  }
  for (size_t i = 0; i < axes->count; i++) {
    const Axis *axis = &axes->items[i];
    if (taken[i]) continue;
    if (axis->kind == AXIS_WORD)
      order->axes.items[order->axes.count++] = *axis;
    else if (axis->size != 1 && !(axis->kind == AXIS_TILE && order->uniform))
      return arena_printf(arena, "the axis '%s' is missing", axis->name);
  }
  return NULL;
}

static bool report(Tool *tool, const MapEntry *entry, const char *path, const char *problem) {
  Order whole = order_default(entry, &tool->arena);
  say_file_error(&tool->diagnostics, CODE_BAD_ORDER, path, "bad order: %s; the axes of %s are %s", problem,
                 entry->name, order_axes_string(&whole.axes, &tool->arena));
  return false;
}

bool order_parse(Order *order, Tool *tool, const MapEntry *entry, const char *text, bool may_be_uniform) {
  Strings names = split_names(&tool->arena, text ? text : "");
  Order whole = *order = order_default(entry, &tool->arena);
  const char *problem =
      names.count ? arrange(order, &tool->arena, &whole.axes, &names, may_be_uniform) : NULL;
  return !problem || report(tool, entry, tool_map_path(tool), problem);
}

bool order_keeps_elements(const Order *order) {
  bool split = false;
  for (const Axis *axis = order->axes.items; axis < order->axes.items + order->axes.count; axis++) {
    if (axis->size == 1) continue;
    if (split) return false;
    split = axis->kind == AXIS_WORD;
  }
  return true;
}

bool order_require_elements(const Order *order, Tool *tool, const MapEntry *entry, const char *path) {
  return type_words(entry->symbol->type) == 1 || order_keeps_elements(order) ||
         report(tool, entry, path, "'_word' must be the last axis, since this file holds whole values");
}

static Shape shape_of(const Axes *axes) {
  Shape shape = {0};
  for (const Axis *axis = axes->items; axis < axes->items + axes->count; axis++)
    shape_add(&shape, axis->size, axis->stride);
  return shape;
}

Shape order_word_shape(const Order *order) {
  return shape_of(&order->axes);
}

Axes order_value_axes(const Order *order, ScalarType type) {
  Axes axes = {0};
  for (size_t i = 0; i < order->axes.count; i++) {
    const Axis *axis = &order->axes.items[i];
    if (axis->shown && !(axis->kind == AXIS_WORD && axis->size == (uint64_t)type_words(type)))
      axes.items[axes.count++] = *axis;
  }
  return axes;
}

Shape order_value_shape(const Order *order, ScalarType type) {
  Axes axes = order_value_axes(order, type);
  return shape_of(&axes);
}
