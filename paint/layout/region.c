// The geometry of regions. A region is a bounding box and a line of rows (line.h), whose cells count from the
// box's corner. So moving a region changes only its corner, and the rest comes from two operations. A *map*
// changes each tile by itself, as `name` does. An *overlay* lays one region on another and asks a callback
// about each tile that both have; `union`, `paint` and `code` all merge the two there.
//
// A repeat doubles: eight copies are four laid beside the same four. A union of many regions joins them by
// halves. To paint a route, we make a *layer*, which has the region's shape and only that route on each tile.
// If the route is clipped, as `[L>CR|R]` is, we then overlay the layer's right *edge*, the last tile of each
// row, and drop the output there.
#include "layout/region.h"

#include "layout/origin.h"
#include "syntax/syntax.h"

#include <inttypes.h>
#include <stdlib.h>

static const int64_t MAX_COORDINATE = INT64_C(1) << 60;

static void check_size(Paint *paint, int64_t width, int64_t height) {
  if (!fabric_size_fits(width, height))
    paint_fail(paint, CODE_FABRIC_TOO_LARGE, paint->call->at,
               "fabric too large: this region is %" PRId64 " by %" PRId64
               " tiles; the limit is %d tiles, as in %d by %d, and %d on a side",
               width, height, FABRIC_MAX_TILES, WAFER_WIDTH, WAFER_HEIGHT, FABRIC_MAX_SIDE);
}

int64_t region_coordinate(Paint *paint, int64_t start, int64_t count, int64_t step) {
  int64_t result;
  if (__builtin_mul_overflow(count, step, &result) || __builtin_add_overflow(start, result, &result) ||
      result > MAX_COORDINATE || result < -MAX_COORDINATE)
    paint_fail(paint, CODE_DOES_NOT_FIT, paint->call->at,
               "a position does not fit: the fabric's limit is %d on a side, and a coordinate's is %" PRId64,
               FABRIC_MAX_SIDE, MAX_COORDINATE);
  return result;
}

Region region_rectangle(Paint *paint, Point corner, int64_t width, int64_t height) {
  if (!width || !height) return (Region){0};
  check_size(paint, width, height);
  const Line *row = line_of_one_run(paint, 0, (int)width, tile_intern(paint, (Tile){0}));
  Region region = {
      .width = (int)width, .height = (int)height, .rows = line_of_one_run(paint, 0, (int)height, row)};
  return region_move(paint, region, corner);
}

Region region_move(Paint *paint, Region region, Point by) {
  if (!region.rows) return region;
  region.corner.x = region_coordinate(paint, region.corner.x, 1, by.x);
  region.corner.y = region_coordinate(paint, region.corner.y, 1, by.y);
  region.marks = marks_transform(paint, region.marks, (Transform){{1, 1}, by});
  return region;
}

typedef struct TileMapper {
  Paint *paint;
  TileChange *change;
  const void *context;
  Blender tiles;
} TileMapper;

static const void *map_tile(void *context, const void *tile, const void *none, int x) {
  (void)none, (void)x;
  const TileMapper *mapping = context;
  return mapping->change(mapping->paint, tile, mapping->context);
}

static const void *map_row(void *context, const void *row, const void *none, int y) {
  (void)none, (void)y;
  const TileMapper *mapping = context;
  return line_blend(mapping->paint, &mapping->tiles, row, 0, NULL, 0);
}

Region region_map(Paint *paint, Region region, TileChange *change, const void *context) {
  TileMapper mapping = {.paint = paint, .change = change, .context = context};
  mapping.tiles = blender_new(paint, map_tile, &mapping);
  Blender rows = blender_new(paint, map_row, &mapping);
  region.rows = line_blend(paint, &rows, region.rows, 0, NULL, 0);
  return region;
}

static const Tile *replace_tile(Paint *paint, const Tile *tile, const void *replacement) {
  (void)paint, (void)tile;
  return replacement;
}

Region region_layer(Paint *paint, Region region, const Tile *tile) {
  region.marks = NULL;
  region.origin = tile->routes && region.rows ? origin_of_call(paint) : NULL;
  return region_map(paint, region, replace_tile, tile);
}

typedef struct RowMirror {
  Paint *paint;
  int width;
} RowMirror;

static const void *mirror_row(void *context, const void *row, const void *none, int y) {
  (void)none, (void)y;
  const RowMirror *mirror = context;
  return line_mirror(mirror->paint, row, mirror->width);
}

// Moves the tiles, and leaves what they hold alone.
static Region mirror_places(Paint *paint, Region region, Direction direction) {
  RowMirror mirror = {paint, region.width};
  Blender rows = blender_new(paint, mirror_row, &mirror);
  region.rows = direction == HORIZONTAL ? line_blend(paint, &rows, region.rows, 0, NULL, 0)
                                        : line_mirror(paint, region.rows, region.height);
  return region;
}

static const Tile *mirror_routes(Paint *paint, const Tile *tile, const void *direction) {
  return tile_mirror(paint, tile, *(const Direction *)direction);
}

Region region_flip(Paint *paint, Region region, Direction direction) {
  Transform across = {{-1, 1}, {2 * region.corner.x + region.width - 1, 0}};
  Transform over = {{1, -1}, {0, 2 * region.corner.y + region.height - 1}};
  region.marks = marks_transform(paint, region.marks, direction == HORIZONTAL ? across : over);
  region.origin = origin_of_mirror(paint, &region, direction);
  return region_map(paint, mirror_places(paint, region, direction), mirror_routes, &direction);
}

typedef struct Overlay {
  Paint *paint;
  TileOverlap *overlap;
  const void *context;
  const Region *a, *b;
  Point corner;
  int a_shift, b_shift, y;
  Blender tiles;
} Overlay;

static const void *overlay_tiles(void *context, const void *a, const void *b, int x) {
  const Overlay *overlay = context;
  if (!a || !b) return a ? a : b;
  Point at = {overlay->corner.x + x, overlay->corner.y + overlay->y};
  return overlay->overlap(overlay->paint, a, b, &(Meeting){overlay->a, overlay->b, at}, overlay->context);
}

static const void *overlay_rows(void *context, const void *a, const void *b, int y) {
  Overlay *overlay = context;
  if (!b && !overlay->a_shift) return a;
  if (!a && !overlay->b_shift) return b;
  overlay->y = y;
  return line_blend(overlay->paint, &overlay->tiles, a, overlay->a_shift, b, overlay->b_shift);
}

static int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b) {
  return a > b ? a : b;
}

Region region_overlay(Paint *paint, Region a, Region b, TileOverlap *overlap, const void *context) {
  Region both = a.rows ? a : b;
  both.marks = marks_join(paint, a.marks, b.marks);
  if (!a.rows || !b.rows) return both;

  both.corner = (Point){least(a.corner.x, b.corner.x), least(a.corner.y, b.corner.y)};
  int64_t width = greatest(a.corner.x + a.width, b.corner.x + b.width) - both.corner.x;
  int64_t height = greatest(a.corner.y + a.height, b.corner.y + b.height) - both.corner.y;
  check_size(paint, width, height);
  both.width = (int)width;
  both.height = (int)height;
  both.origin = origin_of_overlay(paint, both.corner, &a, &b);

  Overlay overlay = {.paint = paint,
                     .overlap = overlap,
                     .context = context,
                     .a = &a,
                     .b = &b,
                     .corner = both.corner,
                     .a_shift = (int)(a.corner.x - both.corner.x),
                     .b_shift = (int)(b.corner.x - both.corner.x)};
  overlay.tiles = blender_new(paint, overlay_tiles, &overlay);
  Blender rows = blender_new(paint, overlay_rows, &overlay);
  both.rows = line_blend(paint, &rows, a.rows, (int)(a.corner.y - both.corner.y), b.rows,
                         (int)(b.corner.y - both.corner.y));
  return both;
}

static const Tile *merge_tiles(Paint *paint, const Tile *a, const Tile *b, const Meeting *meeting,
                               const void *context) {
  (void)context;
  return tile_merge(paint, a, b, meeting);
}

// By halves, so that each run is copied a logarithmic number of times.
static Region union_of_halves(Paint *paint, const Region *regions, size_t count) {
  if (count <= 1) return count ? regions[0] : (Region){0};
  Region first = union_of_halves(paint, regions, count / 2);
  return region_overlay(paint, first, union_of_halves(paint, regions + count / 2, count - count / 2),
                        merge_tiles, NULL);
}

Region region_union(Paint *paint, const Region *regions, size_t count) {
  // The whole box is checked first, so that an error gives its size and not that of a part.
  Point low = {MAX_COORDINATE, MAX_COORDINATE}, high = {-MAX_COORDINATE, -MAX_COORDINATE};
  for (const Region *region = regions; count && region < regions + count; region++) {
    if (!region->rows) continue;
    low = (Point){least(low.x, region->corner.x), least(low.y, region->corner.y)};
    high = (Point){greatest(high.x, region->corner.x + region->width),
                   greatest(high.y, region->corner.y + region->height)};
  }
  if (low.x < high.x) check_size(paint, high.x - low.x, high.y - low.y);
  Region all = union_of_halves(paint, regions, count);
  all.marks = marks_connect(paint, all.marks);
  return all;
}

void region_check_repeat(Paint *paint, Region region, int64_t count, Point step) {
  if (!region.rows || !count) return;
  check_size(paint, region.width + llabs(region_coordinate(paint, 0, count - 1, step.x)),
             region.height + llabs(region_coordinate(paint, 0, count - 1, step.y)));
}

Region region_repeat(Paint *paint, Region region, int64_t count, Point step) {
  if (!count) return (Region){0};
  if (count == 1 || !region.rows) return region;
  region_check_repeat(paint, region, count, step);
  int64_t half = count / 2;
  Region copies = region_repeat(paint, region, half, step);
  Region rest = region_move(paint, copies, (Point){half * step.x, half * step.y});
  copies = region_overlay(paint, copies, rest, merge_tiles, NULL);
  if (count % 2 == 0) return copies;
  Region last = region_move(paint, region, (Point){(count - 1) * step.x, (count - 1) * step.y});
  return region_overlay(paint, copies, last, merge_tiles, NULL);
}

static const void *first_of_row(void *paint, const void *row, const void *none, int y) {
  (void)none, (void)y;
  const LineRun *first = ((const Line *)row)->runs;
  return line_of_one_run(paint, first->start, first->start + 1, first->value);
}

static const void *unless_covered(void *context, const void *tile, const void *cover, int x) {
  (void)context, (void)x;
  return cover ? NULL : tile;
}

static const void *either(void *context, const void *a, const void *b, int x) {
  (void)context, (void)x;
  return a ? a : b;
}

static const Line *lowest_of_columns(Paint *paint, const Line *rows) {
  Blender uncovered = blender_new(paint, unless_covered, NULL), joined = blender_new(paint, either, NULL);
  const Line *below = NULL;
  LineBuilder *builder = line_begin(paint);
  LINE_EACH (band, rows) {
    line_add(builder, band->start, band->start + 1, line_blend(paint, &uncovered, band->value, 0, below, 0));
    below = line_blend(paint, &joined, below, 0, band->value, 0);
  }
  return line_finish(paint, builder);
}

// The outermost tile of each row or column on one side, in the same box.
static Region edge_of(Paint *paint, Region region, Port side) {
  if (side == PORT_R || side == PORT_U) {
    Direction direction = side == PORT_R ? HORIZONTAL : VERTICAL;
    return mirror_places(paint, edge_of(paint, mirror_places(paint, region, direction), port_opposite(side)),
                         direction);
  }
  Blender firsts = blender_new(paint, first_of_row, paint);
  region.rows = side == PORT_L ? line_blend(paint, &firsts, region.rows, 0, NULL, 0)
                               : lowest_of_columns(paint, region.rows);
  return region;
}

typedef struct Clip {
  const RouteText *route;
  Port side;
} Clip;

static const Tile *clip_tile(Paint *paint, const Tile *tile, const Tile *edge, const Meeting *meeting,
                             const void *context) {
  (void)edge, (void)meeting;
  const Clip *clip = context;
  const PaintedRoute *painted = tile->routes->items;
  return tile_of_route(paint, painted->color, wiring_clip(painted->wiring, clip->route, clip->side));
}

Region region_paint(Paint *paint, Region region, int color, const RouteText *route) {
  unsigned edges = 0;
  for (int i = 0; i < route->route.position_count; i++)
    edges |= route->input_edges[i] | route->output_edges[i];
  Region whole = region_layer(paint, region, tile_of_route(paint, color, route->route)), clipped = whole;
  for (Port side = PORT_L; side < PORT_C; side++)
    if (edges & 1U << side)
      clipped = region_overlay(paint, clipped, edge_of(paint, whole, side), clip_tile, &(Clip){route, side});
  return region_overlay(paint, region, clipped, merge_tiles, NULL);
}

static int compare_points(const void *first, const void *second) {
  const Point *a = first, *b = second;
  if (a->x != b->x) return a->x < b->x ? -1 : 1;
  return (a->y > b->y) - (a->y < b->y);
}

Points region_points(Paint *paint, Region region) {
  Points points = {0};
  LINE_EACH (band, region.rows) {
    LINE_EACH (run, (const Line *)band->value) {
      paint_charge(paint, paint->call,
                   2 * (size_t)(band->end - band->start) * (size_t)(run->end - run->start));
      for (int x = run->start; x < run->end; x++)
        for (int y = band->start; y < band->end; y++)
          VEC_PUSH(paint->arena, points, (Point){region.corner.x + x, region.corner.y + y});
    }
  }
  if (points.count) qsort(points.items, points.count, sizeof(Point), compare_points);
  return points;
}
