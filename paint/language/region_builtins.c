// The built-ins that make, change, arrange and measure regions.
#include "language/evaluator.h"
#include "layout/region.h"

#include <inttypes.h>
#include <string.h>

enum { FEW_BINDINGS = 32, STEPS_PER_COPY = 2 };

typedef VEC(Region) Regions;

static Region region_argument(const Call *call) {
  return *call->arguments[0].region;
}

static Point point_argument(const Call *call, size_t index) {
  return (Point){call->arguments[index].integer, call->arguments[index + 1].integer};
}

static PaintValue run_tile(const Call *call) {
  if (call->count == 1) bad_argument(call, "this call gives it 1");
  return value_region(
      call->paint, region_rectangle(call->paint, call->count ? point_argument(call, 0) : (Point){0}, 1, 1));
}

static PaintValue run_rect(const Call *call) {
  Point size = point_argument(call, 2);
  return value_region(call->paint, region_rectangle(call->paint, point_argument(call, 0), size.x, size.y));
}

// The interned map with its placeholders filled. Each value must be one that a command line can carry.
static const ValueMap *kernel_map(PaintEvaluator *evaluator, const PaintNode *call, const ValueMap *map,
                                  const ValueMap *fills) {
  Paint *paint = evaluator->paint;
  struct {
    size_t count;
    ValueEntry entries[FEW_BINDINGS];
  } few;
  few.count = map->count;
  ValueMap *many = map->count > FEW_BINDINGS ? map_new(paint, call, map->count) : NULL;
  ValueEntry *entries = many ? many->entries : few.entries;
  for (size_t i = 0; i < map->count; i++) {
    PaintValue value = fills ? fill_value(evaluator, map->entries[i].value, fills) : map->entries[i].value;
    if (!value_is_number(value) && value.kind != VALUE_COLOR && value.kind != VALUE_STRING &&
        value.kind != VALUE_PENDING)
      paint_fail(paint, CODE_BAD_ARGUMENT, call->at,
                 "bad argument: `code` takes a map of numbers and colors, and `%s` is %s",
                 map->entries[i].key, value_kind_name(value.kind));
    entries[i] = (ValueEntry){map->entries[i].key, value};
  }
  return paint_intern(paint, many ? (const void *)many : &few,
                      sizeof(ValueMap) + map->count * sizeof(ValueEntry));
}

// A name given before the kernel is kept for it.
static const Tile *add_code(Paint *paint, const Tile *tile, const Tile *layer, const Meeting *meeting,
                            const void *context) {
  (void)context;
  Tile merged = *tile_merge(paint, tile, layer, meeting);
  merged.name = tile->name;
  return tile_intern(paint, merged);
}

static PaintValue run_code(const Call *call) {
  Paint *paint = call->paint;
  if (call->count == 2) paint_extension(paint, call->node->at, "`code` with no map");
  if (call->count == 4) paint_extension(paint, call->node->at, "a map of attributes");
  TileCode code = {paint_user_call(paint, call->node), call->arguments[1].string,
                   kernel_map(call->evaluator, call->node, map_argument(call, 2), NULL),
                   kernel_map(call->evaluator, call->node, map_argument(call, 3), NULL)};
  const Tile *tile = tile_intern(paint, (Tile){.code = paint_intern(paint, &code, sizeof code)});
  Region region = region_argument(call);
  return value_region(paint,
                      region_overlay(paint, region, region_layer(paint, region, tile), add_code, NULL));
}

static const Tile *rename_tile(Paint *paint, const Tile *tile, const void *name) {
  Tile named = *tile;
  named.name = name;
  return tile_intern(paint, named);
}

static PaintValue run_name(const Call *call) {
  const char *name = call->arguments[1].string;
  if (!*name || strpbrk(name, " \t#[]()"))
    bad_argument(call, "a name in the map cannot be empty or hold a space, a bracket or `#`");
  Region named = region_map(call->paint, region_argument(call), rename_tile, name);
  named.marks = marks_name(call->paint, named.marks, name);
  return value_region(call->paint, named);
}

static PaintValue run_paint(const Call *call) {
  return value_region(call->paint, region_paint(call->paint, region_argument(call),
                                                (int)call->arguments[1].integer, call->arguments[2].route));
}

static PaintValue run_mp(const Call *call) {
  const Tile *tile = tile_of_bank(call->paint, (int)call->arguments[1].integer);
  Region parts[] = {region_argument(call), region_layer(call->paint, region_argument(call), tile)};
  return value_region(call->paint, region_union(call->paint, parts, COUNT_OF(parts)));
}

static PaintValue run_colorpair(const Call *call) {
  int a = (int)call->arguments[1].integer, b = (int)call->arguments[2].integer;
  if (a == b) bad_argument(call, "a color cannot be its own partner");
  Region parts[] = {region_argument(call),
                    region_layer(call->paint, region_argument(call), tile_of_pair(call->paint, a, b))};
  return value_region(call->paint, region_union(call->paint, parts, COUNT_OF(parts)));
}

static Regions region_arguments(const Call *call) {
  Regions regions = {0};
  for (const PaintValue *argument = call->arguments; argument < call->arguments + call->count; argument++) {
    bool is_list = argument->kind == VALUE_LIST;
    if (is_list) paint_extension(call->paint, call->node->at, "a list of regions");
    regions.capacity += is_list ? argument->list->count : 1;
  }
  paint_charge(call->paint, call->node, STEPS_PER_COPY * regions.capacity);
  regions.items = ARENA_ARRAY(call->paint->arena, Region, regions.capacity);
  for (const PaintValue *argument = call->arguments; argument < call->arguments + call->count; argument++) {
    if (argument->kind == VALUE_REGION) regions.items[regions.count++] = *argument->region;
    for (size_t i = 0; argument->kind == VALUE_LIST && i < argument->list->count; i++)
      regions.items[regions.count++] = *argument->list->items[i].region;
  }
  return regions;
}

static PaintValue run_union(const Call *call) {
  Regions regions = region_arguments(call);
  return value_region(call->paint, region_union(call->paint, regions.items, regions.count));
}

static PaintValue stack(const Call *call, Direction direction) {
  Regions regions = region_arguments(call);
  const Region *last = NULL;
  VEC_EACH (region, regions) {
    if (!region->rows) continue;
    if (last && direction == HORIZONTAL)
      *region =
          region_move(call->paint, *region, (Point){last->corner.x + last->width - region->corner.x, 0});
    if (last && direction == VERTICAL)
      *region =
          region_move(call->paint, *region, (Point){0, last->corner.y + last->height - region->corner.y});
    last = region;
  }
  return value_region(call->paint, region_union(call->paint, regions.items, regions.count));
}

static PaintValue run_hstack(const Call *call) {
  return stack(call, HORIZONTAL);
}

static PaintValue run_vstack(const Call *call) {
  return stack(call, VERTICAL);
}

static PaintValue run_place(const Call *call) {
  return value_region(call->paint, region_move(call->paint, region_argument(call), point_argument(call, 1)));
}

static PaintValue run_hflip(const Call *call) {
  return value_region(call->paint, region_flip(call->paint, region_argument(call), HORIZONTAL));
}

static PaintValue run_vflip(const Call *call) {
  return value_region(call->paint, region_flip(call->paint, region_argument(call), VERTICAL));
}

// The copies that one `rep` or `arrayplace` makes one by one.
typedef struct Copier {
  PaintEvaluator *evaluator;
  const ValueMap *fills;
  Table variants;
  Regions copies;
} Copier;

static bool is_filled(const ValueMap *map) {
  for (size_t i = 0; i < map->count; i++)
    if (map->entries[i].value.kind == VALUE_PENDING) return false;
  return true;
}

// Stops a repeat early that would otherwise make a million variants only to have them refused.
static void count_variant(Paint *paint, Copier *copier, TileCode code) {
  const PaintNode *call = code.call;
  code.call = NULL;
  if (table_get(&copier->variants, &code, sizeof code)) return;
  paint_charge(paint, call, 8);
  table_put(paint->arena, &copier->variants, &code, sizeof code, copier);
  if (copier->variants.count <= MAX_VARIANTS) return;
  Diagnostic error = too_many_variants(call);
  diagnostic_note(&error, paint->call->at, "its placeholders are filled here");
  paint_fail_with(paint, &error);
}

static const Tile *fill_tile(Paint *paint, const Tile *tile, const void *context) {
  Copier *copier = *(Copier *const *)context;
  if (!tile->code) return tile;
  TileCode code = *tile->code;
  if (!is_filled(code.bindings))
    code.bindings = kernel_map(copier->evaluator, code.call, code.bindings, copier->fills);
  if (!is_filled(code.attributes))
    code.attributes = kernel_map(copier->evaluator, code.call, code.attributes, copier->fills);
  if (code.bindings == tile->code->bindings && code.attributes == tile->code->attributes) return tile;
  if (is_filled(code.bindings) && is_filled(code.attributes)) count_variant(paint, copier, code);
  Tile filled = *tile;
  filled.code = paint_intern(paint, &code, sizeof code);
  return tile_intern(paint, filled);
}

static void add_copy(const Call *call, Copier *copier, const ValueMap *fills, Point offset) {
  paint_charge(call->paint, call->node, (size_t)2 * STEPS_PER_COPY);
  copier->fills = fills;
  Region copy = region_map(call->paint, region_argument(call), fill_tile, (const void *)&copier);
  VEC_PUSH(call->paint->arena, copier->copies, region_move(call->paint, copy, offset));
}

// Copies of the call's region, each `step` from the last. In each, `placeholder` is its number.
static PaintValue numbered_copies(const Call *call, const char *placeholder, int64_t count, Point step) {
  Paint *paint = call->paint;
  Region region = region_argument(call);
  region_check_repeat(paint, region, count, step);
  Copier copier = {.evaluator = call->evaluator};
  for (int64_t i = 0; region.rows && i < count; i++) {
    ValueMap *fills = map_new(paint, call->node, 1);
    fills->entries[0] = (ValueEntry){placeholder, value_integer(i)};
    add_copy(call, &copier, fills, (Point){i * step.x, i * step.y});
    if (copier.copies.items[0].rows == region.rows) break;
  }
  if (copier.copies.count && copier.copies.items[0].rows != region.rows)
    paint_extension(paint, call->node->at,
                    arena_printf(paint->arena, "a placeholder that `%s` fills", call->builtin->name));
  // With no placeholder to fill, the copies are alike and are made by doubling.
  if ((int64_t)copier.copies.count < count)
    return value_region(paint, region_repeat(paint, region, count, step));
  return value_region(paint, region_union(paint, copier.copies.items, copier.copies.count));
}

static PaintValue run_rep(const Call *call) {
  return numbered_copies(call, call->arguments[1].string, call->arguments[2].integer,
                         point_argument(call, 3));
}

static PaintValue stack_copies(const Call *call, Direction direction) {
  Region region = region_argument(call);
  int64_t count = call->arguments[1].integer, gap = call->count > 2 ? call->arguments[2].integer : 0;
  int64_t length =
      region_coordinate(call->paint, direction == HORIZONTAL ? region.width : region.height, 1, gap);
  Point step = direction == HORIZONTAL ? (Point){length, 0} : (Point){0, length};
  return call->count > 3 ? numbered_copies(call, call->arguments[3].string, count, step)
                         : value_region(call->paint, region_repeat(call->paint, region, count, step));
}

static PaintValue run_hstackrep(const Call *call) {
  return stack_copies(call, HORIZONTAL);
}

static PaintValue run_vstackrep(const Call *call) {
  return stack_copies(call, VERTICAL);
}

static PaintValue run_arrayplace(const Call *call) {
  const ValueList *rows = call->arguments[1].list;
  const ValueMap *columns = map_argument(call, 2);
  for (const ValueEntry *column = columns->entries; column < columns->entries + columns->count; column++)
    if (column->value.kind != VALUE_LIST || column->value.list->count < rows->count)
      bad_argument(call, "`%s` is not a list with a value for each of the %zu copies", column->key,
                   rows->count);
  Copier copier = {.evaluator = call->evaluator};
  for (size_t i = 0; i < rows->count; i++) {
    if (rows->items[i].kind != VALUE_INTEGER)
      bad_argument(call, "a y is %s", value_kind_name(rows->items[i].kind));
    ValueMap *fills = map_new(call->paint, call->node, columns->count);
    for (size_t k = 0; k < columns->count; k++)
      fills->entries[k] = (ValueEntry){columns->entries[k].key, columns->entries[k].value.list->items[i]};
    add_copy(call, &copier, fills, (Point){0, rows->items[i].integer});
  }
  return value_region(call->paint, region_union(call->paint, copier.copies.items, copier.copies.count));
}

static PaintValue run_terminal(const Call *call) {
  Region region = region_argument(call);
  Points points = region_points(call->paint, region);
  const ValueList *shape = call->count > 5 ? call->arguments[5].list : NULL;
  if (shape && shape->count == 1 && shape->items[0].kind == VALUE_INTEGER &&
      shape->items[0].integer != (int64_t)points.count)
    bad_argument(call, "n is %" PRId64 " where the region has %zu tiles", shape->items[0].integer,
                 points.count);
  const Marks *terminal =
      marks_of_terminal(call->paint, call->arguments[1].string, (int)call->arguments[4].integer, points);
  region.marks = marks_join(call->paint, region.marks, terminal);
  return value_region(call->paint, region);
}

static PaintValue run_transport(const Call *call) {
  return value_region(call->paint,
                      (Region){.marks = marks_of_transport(call->paint, call->arguments[0].string,
                                                           call->arguments[1].string)});
}

static PaintValue run_left(const Call *call) {
  return value_integer(region_argument(call).corner.x);
}

static PaintValue run_bottom(const Call *call) {
  return value_integer(region_argument(call).corner.y);
}

static PaintValue run_width(const Call *call) {
  return value_integer(region_argument(call).width);
}

static PaintValue run_height(const Call *call) {
  return value_integer(region_argument(call).height);
}

const Builtin REGION_BUILTINS[] = {
    {"tile", "?ii", "[x y]", .run = run_tile},
    {"rect", "iiss", "x y width height", .run = run_rect},
    {"code", "rt?mm", "region 'kernel [bindings] [attributes]", .run = run_code},
    {"name", "rt", "region 'name", .run = run_name},
    {"paint", "rcp", "region color route", .run = run_paint},
    {"mp", "rb", "region bank", .run = run_mp},
    {"colorpair", "rcc", "region color color", .run = run_colorpair},
    {"union", "?R*", "region ...", .run = run_union},
    {"hstack", "?R*", "region ...", .run = run_hstack},
    {"vstack", "?R*", "region ...", .run = run_vstack},
    {"hstackrep", "rs?st", "region count [gap] ['placeholder]", .run = run_hstackrep},
    {"vstackrep", "rs?st", "region count [gap] ['placeholder]", .run = run_vstackrep},
    {"rep", "rtsii", "region 'placeholder count dx dy", .run = run_rep},
    {"place", "rii", "region x y", .run = run_place},
    {"hflip", "r", "region", .run = run_hflip},
    {"vflip", "r", "region", .run = run_vflip, .is_extension = true},
    {"arrayplace", "rl?m", "region ys [placeholder:values]", .run = run_arrayplace},
    {"terminal", "rtaac?laa", "region 'name 'data CENTER color [n] [n] 1", .run = run_terminal},
    {"transport", "tt?t", "'from.terminal 'to.terminal 'name", .run = run_transport},
    {"left", "r", "region", .run = run_left, .is_extension = true},
    {"bottom", "r", "region", .run = run_bottom, .is_extension = true},
    {"width", "r", "region", .run = run_width, .is_extension = true},
    {"height", "r", "region", .run = run_height, .is_extension = true},
    {0},
};
