// Takes stock of the final layout. A *site* is one distinct tile, with its colors numbered, and stands for
// all the tiles like it. A *variant* is one kernel file with one set of bindings, and is compiled once
// however many sites have it. `code(rect(0 0 100 100) 'k [N:4])` is one site and one variant; painting a
// route along its top row makes a second site of the same variant. Later stages work on sites and variants,
// and look up single tiles in `grid` only to follow routes.
#include "driver/fabric.h"

#include "base/file.h"
#include "layout/color.h"
#include "layout/origin.h"
#include "syntax/syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct Census {
  Paint *paint;
  Fabric fabric;
  Table sites, variants, files, missing, variant_calls;
  Blender tiles;
  Point at; // the first tile of the site that is being made
} Census;

const PaintNode *fabric_route_call(const Fabric *fabric, Point tile, const PaintedRoute *route) {
  return route_call(&fabric->layout, point_add(fabric->layout.corner, tile), route->color);
}

const char *fabric_point_text(Arena *arena, const Fabric *fabric, Point tile) {
  return point_text(arena, point_add(fabric->layout.corner, tile));
}

const char *tiles_text(Arena *arena, const Fabric *fabric, uint64_t count, Point first) {
  if (count == 1) return arena_printf(arena, "tile %s", fabric_point_text(arena, fabric, first));
  return arena_printf(arena, "%" PRIu64 " tiles, the first %s", count,
                      fabric_point_text(arena, fabric, first));
}

const char *variant_parameters(Paint *paint, const Variant *variant) {
  Text text = {.arena = paint->arena};
  for (size_t i = 0; i < variant->bindings->count; i++) {
    const ValueEntry *entry = &variant->bindings->entries[i];
    if (entry->value.kind != VALUE_COLOR && !parameter_is_internal(entry->key))
      text_printf(&text, "%s%s=%s", text.length ? " " : "", entry->key,
                  paint_value_text(paint, entry->value));
  }
  return text_string(&text);
}

Strings map_as_terms(Paint *paint, const ValueMap *map) {
  Strings terms = {0};
  for (const ValueEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
    const char *value = entry->value.kind == VALUE_COLOR
                            ? arena_printf(paint->arena, "{.color=%" PRId64 "}", entry->value.integer)
                            : paint_value_text(paint, entry->value);
    VEC_PUSH(paint->arena, terms, arena_printf(paint->arena, "%s=%s", entry->key, value));
  }
  return terms;
}

static Strings kernel_folders(Paint *paint, const PaintNode *call) {
  Arena *arena = paint->arena;
  Strings folders = {0};
  VEC_PUSH(arena, folders, path_folder(arena, call->at.source->path));
  VEC_PUSH(arena, folders, path_folder(arena, paint->source->path));
  VEC_EACH (library, paint->options->libraries) VEC_PUSH(arena, folders, *library);
  VEC_PUSH(arena, folders, path_installed(arena, "share/tungsten"));
  return folders;
}

// `k` is `k.w`, or else `k.s`. Beside a listing that is asked for by name, `k.w` still gives the handlers.
KernelFiles kernel_files(Paint *paint, const PaintNode *call, const char *kernel) {
  Arena *arena = paint->arena;
  Strings folders = kernel_folders(paint, call);
  KernelFiles files = {0};
  if (string_ends_with(kernel, ".s")) {
    files.listing = find_in_folders(paint, &folders, kernel);
    if (files.listing)
      files.source = find_in_folders(paint, &folders, arena_printf(arena, "%s.w", path_stem(arena, kernel)));
  } else if (string_ends_with(kernel, ".w")) {
    files.source = find_in_folders(paint, &folders, kernel);
  } else {
    // A user's own listing wins over the installed library's source.
    Strings own = {folders.items, folders.count - 1, 0};
    const char *name = arena_printf(arena, "%s.w", kernel);
    if (!find_in_folders(paint, &own, name))
      files.listing = find_in_folders(paint, &own, arena_printf(arena, "%s.s", kernel));
    if (!files.listing) files.source = find_in_folders(paint, &folders, name);
  }
  return files;
}

static KernelFiles search_for_kernel(Census *census, const TileCode *code) {
  Paint *paint = census->paint;
  KernelFiles files = kernel_files(paint, code->call, code->kernel);
  if (files.listing) paint_extension(paint, code->call->at, "a kernel in assembly");
  if (files.source || files.listing) return files;
  bool has_ending = string_ends_with(code->kernel, ".s") || string_ends_with(code->kernel, ".w");
  const char *name = has_ending ? code->kernel : arena_printf(paint->arena, "%s.w", code->kernel);
  Strings folders = kernel_folders(paint, code->call);
  if (table_add(paint->arena, &census->missing, name))
    report_not_found(paint, code->call->at, name, &folders);
  return files;
}

static const KernelFiles *find_kernel(Census *census, const TileCode *code) {
  Paint *paint = census->paint;
  const void *key[] = {code->call->at.source, code->kernel};
  KernelFiles *files = table_get(&census->files, (const void *)key, sizeof key);
  if (files) return files;
  files = ARENA_NEW(paint->arena, KernelFiles);
  *files = search_for_kernel(census, code);
  if (files->source) files->source = paint_intern(paint, files->source, strlen(files->source) + 1);
  if (files->listing) files->listing = paint_intern(paint, files->listing, strlen(files->listing) + 1);
  table_put(paint->arena, &census->files, (const void *)key, sizeof key, files);
  return files;
}

static int compare_entries(const void *a, const void *b) {
  return strcmp(((const ValueEntry *)a)->key, ((const ValueEntry *)b)->key);
}

static const ValueMap *final_map(Paint *paint, const ValueMap *map) {
  size_t size = sizeof(ValueMap) + map->count * sizeof(ValueEntry);
  ValueMap *sorted = arena_copy(paint->arena, map, size);
  qsort(sorted->entries, sorted->count, sizeof(ValueEntry), compare_entries);
  for (ValueEntry *entry = sorted->entries; entry < sorted->entries + sorted->count; entry++)
    if (entry->value.kind == VALUE_COLOR)
      entry->value.integer = color_number(paint, (int)entry->value.integer);
  return paint_intern(paint, sorted, size);
}

static Variant *variant_of(Census *census, const TileCode *code) {
  Paint *paint = census->paint;
  const KernelFiles *files = find_kernel(census, code);
  const ValueMap *bindings = final_map(paint, code->bindings),
                 *attributes = final_map(paint, code->attributes);
  const void *key[] = {files->source, files->listing, bindings, attributes};
  Variant *variant = table_get(&census->variants, (const void *)key, sizeof key);
  if (!variant) {
    const char *file = files->listing ? files->listing : files->source;
    variant = ARENA_NEW(paint->arena, Variant);
    *variant = (Variant){.index = census->fabric.variants.count,
                         .name = path_stem(paint->arena, file ? file : code->kernel),
                         .source = files->source,
                         .given_listing = files->listing,
                         .bindings = bindings,
                         .attributes = attributes};
    table_put(paint->arena, &census->variants, (const void *)key, sizeof key, variant);
    VEC_PUSH(paint->arena, census->fabric.variants, variant);
  }
  const void *use[] = {variant, code->call};
  if (!table_get(&census->variant_calls, (const void *)use, sizeof use)) {
    table_put(paint->arena, &census->variant_calls, (const void *)use, sizeof use, variant);
    VEC_PUSH(paint->arena, variant->calls, code->call);
  }
  return variant;
}

static Route final_route(const Census *census, const Tile *tile, const PaintedRoute *painted) {
  Paint *paint = census->paint;
  const Wiring *wiring = &painted->wiring;
  int color = color_number(paint, painted->color),
      from = wiring->swaps ? tile_partner(paint, tile, painted->color) : painted->color;
  if (from == NO_INDEX)
    paint_fail(paint, CODE_NO_PARTNER, fabric_route_call(&census->fabric, census->at, painted)->at,
               "color %d has no partner for the `X` in %s; give its tiles one with `colorpair`", color,
               wiring_text(paint->arena, wiring));
  const PaintedRoute *taken = tile_route(tile, from);
  if (wiring->swaps && taken && wiring_is_by_header(&taken->wiring)) {
    const Region *layout = &census->fabric.layout;
    report_bank_conflict(paint, fabric_route_call(&census->fabric, census->at, painted)->at,
                         &(Meeting){layout, layout, point_add(layout->corner, census->at)}, from, painted);
  }
  Route route = {.color = (uint8_t)color,
                 .from_color = (uint8_t)color_number(paint, from),
                 .position_count = wiring->position_count,
                 .start = wiring->start,
                 .ring = wiring->ring,
                 .pop = (Pop)wiring->pop};
  for (int i = 0; i < SWITCH_POSITIONS; i++)
    route.positions[i] = i < wiring->position_count ? wiring->positions[i] : position_of(PORT_NONE, 0);
  return route;
}

static int compare_routes(const void *a, const void *b) {
  return ((const SiteRoute *)a)->route.color - ((const SiteRoute *)b)->route.color;
}

static Site *site_new(Census *census, const Tile *tile) {
  Paint *paint = census->paint;
  Site *site = ARENA_NEW(paint->arena, Site);
  site->index = census->fabric.sites.count;
  if (tile->code) {
    site->variant = variant_of(census, tile->code);
    site->code_call = tile->code->call;
    site->region = tile->name ? tile->name : site->variant->name;
  }
  for (size_t i = 0; tile->routes && i < tile->routes->count; i++) {
    const PaintedRoute *painted = &tile->routes->items[i];
    if (wiring_is_by_header(&painted->wiring)) {
      // One route on its first color stands for a whole bank.
      if (!color_can_carry_messages(painted->color)) continue;
      site->banks |= 1U << painted->color;
    }
    VEC_PUSH(paint->arena, site->routes, (SiteRoute){final_route(census, tile, painted), painted});
  }
  if (site->variant) site->variant->banks |= site->banks;
  if (site->routes.count) qsort(site->routes.items, site->routes.count, sizeof(SiteRoute), compare_routes);
  for (size_t i = 0; i < site->routes.count; i++)
    site->takers[site->routes.items[i].route.from_color] |= 1U << i;
  VEC_PUSH(paint->arena, census->fabric.sites, site);
  return site;
}

static const void *site_of_tile(void *context, const void *tile, const void *none, int x) {
  (void)none;
  Census *census = context;
  census->at.x = x;
  Site *site = table_get(&census->sites, (const void *)&tile, sizeof tile);
  if (!site) {
    site = site_new(census, tile);
    table_put(census->paint->arena, &census->sites, (const void *)&tile, sizeof tile, site);
  }
  return site;
}

static const void *sites_of_row(void *context, const void *row, const void *none, int y) {
  (void)none;
  Census *census = context;
  census->at.y = y;
  return line_blend(census->paint, &census->tiles, row, 0, NULL, 0);
}

static void check_variant_count(Paint *paint, const Fabric *fabric) {
  if (fabric->variants.count <= MAX_VARIANTS) return;
  Table counts = {0};
  const PaintNode *worst = fabric->variants.items[0]->calls.items[0];
  size_t most = 0;
  VEC_EACH (variant, fabric->variants) {
    VEC_EACH (call, (*variant)->calls) {
      size_t *count = table_get(&counts, (const void *)call, sizeof *call);
      if (!count)
        table_put(paint->arena, &counts, (const void *)call, sizeof *call,
                  count = ARENA_NEW(paint->arena, size_t));
      if (++*count <= most) continue;
      most = *count;
      worst = *call;
    }
  }
  Diagnostic error = too_many_variants(worst);
  paint_fail_with(paint, &error);
}

static void count_tiles(Fabric *fabric) {
  LINE_EACH (band, fabric->rows) {
    LINE_EACH (run, (const Line *)band->value) {
      Site *site = fabric->sites.items[((const Site *)run->value)->index];
      uint64_t tiles = (uint64_t)(band->end - band->start) * (uint64_t)(run->end - run->start);
      if (!site->tile_count) site->first = (Point){run->start, band->start};
      site->tile_count += tiles;
      if (site->variant) site->variant->tile_count += tiles;
    }
  }
}

static void lay_out_grid(Arena *arena, Fabric *fabric) {
  const Site *hole = ARENA_NEW(arena, Site), **holes = ARENA_ARRAY(arena, const Site *, fabric->width);
  for (int x = 0; x < fabric->width; x++) holes[x] = hole;
  fabric->grid = ARENA_ARRAY(arena, const Site *const *, fabric->height);
  for (int y = 0; y < fabric->height; y++) fabric->grid[y] = holes;
  Table expanded = {0};
  LINE_EACH (band, fabric->rows) {
    const Site **row = (const Site **)table_get(&expanded, (const void *)&band->value, sizeof band->value);
    if (!row) {
      row = (const Site **)arena_copy(arena, (const void *)holes, (size_t)fabric->width * sizeof *holes);
      LINE_EACH (run, (const Line *)band->value) {
        for (int x = run->start; x < run->end; x++) row[x] = run->value;
      }
      table_put(arena, &expanded, (const void *)&band->value, sizeof band->value, (void *)row);
    }
    for (int y = band->start; y < band->end; y++) fabric->grid[y] = row;
  }
}

Fabric fabric_of_layout(Paint *paint, Region layout) {
  Census census = {.paint = paint,
                   .fabric = {.layout = layout, .width = layout.width, .height = layout.height}};
  census.tiles = blender_new(paint, site_of_tile, &census);
  Blender rows = blender_new(paint, sites_of_row, &census);
  census.fabric.rows = line_blend(paint, &rows, layout.rows, 0, NULL, 0);
  check_variant_count(paint, &census.fabric);
  if (paint->diagnostics->errors) paint_abandon(paint);
  count_tiles(&census.fabric);
  lay_out_grid(paint->arena, &census.fabric);
  return census.fabric;
}
