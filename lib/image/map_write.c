// The text of a map: a line for each region and each of its symbols.
#include "image/axes.h"

#include <inttypes.h>
#include <string.h>

enum { NAME_COLUMNS = 20, AXES_COLUMNS = 19, ADDRESS_COLUMNS = 14 };

// Makefiles delete spaces two at a time, so a field is followed by two or more unless it is the widest.
static void add_field(Text *text, const char *field, size_t columns, size_t least_spaces) {
  size_t length = strlen(field),
         spaces = length + least_spaces <= columns ? columns + 1 - length : least_spaces;
  text_printf(text, "%s%*s", field, (int)spaces, "");
}

static const char *coordinate(Arena *arena, Span span, const char *axis, const char *function, bool is_grid) {
  if (!is_grid) return arena_printf(arena, "%s(t)", function);
  if (span.count == 1) return arena_printf(arena, "%u", span.first);
  if (span.step == 0) return arena_printf(arena, "%s(%s)", function, axis);
  if (span.step == 1) return arena_printf(arena, "%u+%s", span.first, axis);
  return arena_printf(arena, "%u+%u*%s", span.first, span.step, axis);
}

static void add_line(Text *text, Arena *scratch, const char *name, const Axes *axes, uint16_t address,
                     const Footprint *footprint) {
  Text shape = {.arena = scratch}, place = {.arena = scratch};
  axes_format(axes, &shape);
  text_printf(&place, "0x%x", address);
  for (const Axis *axis = axes->items; axis < axes->items + axes->count; axis++) {
    if (axis->kind == AXIS_TILE || !axis->shown) continue;
    if (axis->stride == 1)
      text_printf(&place, "+%s", axis->name);
    else
      text_printf(&place, "+%" PRIu64 "*%s", axis->stride, axis->name);
  }
  bool is_grid = footprint_is_grid(footprint);
  add_field(text, name, NAME_COLUMNS, 2);
  text_add(text, "[ ");
  add_field(text, text_string(&shape), AXES_COLUMNS - 1, 1);
  text_add(text, "] ( ");
  add_field(text, text_string(&place), ADDRESS_COLUMNS, 1);
  text_printf(text, "%s %s )\n", coordinate(scratch, footprint->columns, "x", "column", is_grid),
              coordinate(scratch, footprint->rows, "y", "row", is_grid));
}

static void add_region(Text *text, const ImageRegion *region) {
  Arena scratch = {0};
  Footprint footprint = region_footprint(region);
  Axes tiles = symbol_axes(&(Symbol){.element_words = 1}, &footprint, &scratch);
  for (size_t i = 0; i < tiles.count; i++) tiles.items[i].shown = tiles.items[i].kind == AXIS_TILE;
  add_line(text, &scratch, arena_printf(&scratch, "%s.", region->name), &tiles, 0, &footprint);
  SymbolList symbols = region_exports(region, &scratch);
  VEC_EACH (symbol, symbols) {
    Axes axes = symbol_axes(*symbol, &footprint, &scratch);
    add_line(text, &scratch, arena_printf(&scratch, "%s.%s", region->name, (*symbol)->name), &axes,
             (*symbol)->address, &footprint);
  }
  arena_free(&scratch);
}

void map_format(const Image *image, Text *text) {
  Arena scratch = {0};
  const ImageRegion *regions = image_regions(image, &scratch);
  text_printf(text, "# build %016" PRIx64 "\n", image->build_id);
  for (size_t i = 0; i < image->regions.count; i++)
    if (regions[i].tile_count > 0) add_region(text, &regions[i]);
  arena_free(&scratch);
}
