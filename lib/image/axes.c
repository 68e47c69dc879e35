// Finds the shape of a region, and names the axes of its symbols.
#include "image/axes.h"

#include <inttypes.h>

// A lattice's columns, or its rows.
static Spread spread_of_lattice(Lattice tiles, bool rows) {
  return rows ? (Spread){tiles.y, tiles.rows, tiles.dy} : (Spread){tiles.x, tiles.columns, tiles.dx};
}

// `occupied[0]` stands for the coordinate `first`.
static Spread spread_of(const bool *occupied, uint32_t first, uint32_t length) {
  Spread spread = {.first = first, .step = 1};
  uint32_t last = 0;
  for (uint32_t at = 0; at < length; at++) {
    if (!occupied[at]) continue;
    if (spread.count == 1)
      spread.step = at - last;
    else if (spread.count > 1 && spread.step != at - last)
      spread.step = 0;
    spread.count++;
    last = at;
  }
  return spread;
}

static Spread spread_of_region(const ImageRegion *region, bool rows, uint32_t corner) {
  uint32_t first = UINT32_MAX, last = 0;
  VEC_EACH (patch, region->patches) {
    Spread own = spread_of_lattice((*patch)->tiles, rows);
    if (own.first < first) first = own.first;
    if (own.first + (own.count - 1) * own.step > last) last = own.first + (own.count - 1) * own.step;
  }
  Arena scratch = {0};
  bool *occupied = ARENA_ARRAY(&scratch, bool, last - first + 1);
  VEC_EACH (patch, region->patches) {
    Spread own = spread_of_lattice((*patch)->tiles, rows);
    for (uint32_t i = 0; i < own.count; i++) occupied[own.first - first + i * own.step] = true;
  }
  Spread spread = spread_of(occupied, corner + first, last - first + 1);
  arena_free(&scratch);
  return spread;
}

Footprint region_footprint(const Image *image, const ImageRegion *region) {
  return (Footprint){spread_of_region(region, false, image->left),
                     spread_of_region(region, true, image->bottom), region->tile_count};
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
