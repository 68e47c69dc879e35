// Finds the shape of a region, and names the axes of its symbols.
#include "image/axes.h"

#include <inttypes.h>

static Spread spread_of(const bool *occupied, uint32_t limit) {
  Spread spread = {.step = 1};
  uint32_t last = 0;
  for (uint32_t at = 0; at < limit; at++) {
    if (!occupied[at]) continue;
    if (spread.count == 0)
      spread.first = at;
    else if (spread.count == 1)
      spread.step = at - last;
    else if (spread.step != at - last)
      spread.step = 0;
    spread.count++;
    last = at;
  }
  return spread;
}

Footprint region_footprint(const ImageRegion *region) {
  bool columns[FABRIC_MAX_WIDTH] = {0}, rows[FABRIC_MAX_HEIGHT] = {0};
  VEC_EACH (patch, region->patches) {
    Lattice tiles = (*patch)->tiles;
    for (size_t i = 0; i < tiles.columns; i++) columns[tiles.x + i * tiles.dx] = true;
    for (size_t i = 0; i < tiles.rows; i++) rows[tiles.y + i * tiles.dy] = true;
  }
  return (Footprint){spread_of(columns, FABRIC_MAX_WIDTH), spread_of(rows, FABRIC_MAX_HEIGHT),
                     region->tile_count};
}

static void add_axis(Axes *axes, const char *name, AxisKind kind, uint64_t size) {
  axes->items[axes->count++] = (Axis){name, name, kind, size, .shown = kind == AXIS_DIMENSION || size != 1};
}

static bool name_is_taken(const Axes *axes, const char *name) {
  for (size_t i = 0; i < axes->count; i++)
    if (axes->items[i].shown && string_equal(axes->items[i].name, name)) return true;
  return string_equal(name, "_word");
}

Axes symbol_axes(const Symbol *symbol, const Footprint *footprint, Arena *arena) {
  Axes axes = {0};
  if (footprint_is_grid(footprint)) {
    add_axis(&axes, "y", AXIS_TILE, footprint->rows.count);
    add_axis(&axes, "x", AXIS_TILE, footprint->columns.count);
  } else {
    add_axis(&axes, "t", AXIS_TILE, footprint->tile_count);
  }
  VEC_EACH (dimension, symbol->dimensions) {
    const char *name = *dimension->name ? dimension->name : "n";
    while (name_is_taken(&axes, name)) name = arena_printf(arena, "%s_", name);
    add_axis(&axes, name, AXIS_DIMENSION, dimension->size);
    axes.items[axes.count - 1].declared = dimension->name;
  }
  add_axis(&axes, "_word", AXIS_WORD, symbol->element_words);
  uint64_t stride = 1;
  for (size_t i = axes.count; i-- > 0;) {
    axes.items[i].stride = stride;
    stride *= axes.items[i].size;
  }
  return axes;
}

void axes_format(const Axes *axes, Text *text) {
  const char *separator = "";
  for (const Axis *axis = axes->items; axis < axes->items + axes->count; axis++) {
    if (!axis->shown) continue;
    text_printf(text, "%s%s<%" PRIu64, separator, axis->name, axis->size);
    separator = " ";
  }
}
