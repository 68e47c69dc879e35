// Puts the final layout on the fabric.
#include "layout/placement.h"

#include "syntax/syntax.h"

static void check_coordinates(Paint *paint, Point tile) {
  if (tile.x >= 0 && tile.y >= 0 && tile.x <= FABRIC_MAX_COORDINATE && tile.y <= FABRIC_MAX_COORDINATE)
    return;
  paint_fail(
      paint, CODE_OFF_THE_FABRIC, paint->result->at,
      "off the fabric: this layout has a corner at %s; under `vendor` it stays where it is placed, and "
      "coordinates are from 0 to %d",
      point_text(paint->arena, tile), FABRIC_MAX_COORDINATE);
}

Region place_layout(Paint *paint, Region layout) {
  Point corner = paint->placed_corner = layout.corner;
  if (paint->options->vendor) {
    check_coordinates(paint, corner);
    check_coordinates(paint, (Point){corner.x + layout.width - 1, corner.y + layout.height - 1});
  } else {
    layout = region_move(paint, layout, (Point){-corner.x, -corner.y});
  }
  if (layout.corner.x + layout.width > WAFER_WIDTH || layout.corner.y + layout.height > WAFER_HEIGHT)
    paint_extension(
        paint, paint->result->at,
        arena_printf(paint->arena, "a layout that reaches past %d by %d tiles", WAFER_WIDTH, WAFER_HEIGHT));
  return layout;
}
