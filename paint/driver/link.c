// Builds the image's tables, keeping each route set and region name once.
#include "driver/link.h"

#include "driver/entrances.h"
#include "driver/lattice.h"

#include <string.h>

// What a patch says about its tiles.
typedef struct Look {
  int32_t kernel, region, routes;
} Look;

typedef struct Linker {
  Paint *paint;
  Image image;
  Table regions, route_sets;
  const Look **looks; // for each site; NULL if it is bare
  Blender tiles;
} Linker;

const char *route_text(Arena *arena, const Route *route) {
  Wiring wiring = {.position_count = route->position_count,
                   .start = route->start,
                   .pop = (uint8_t)route->pop,
                   .ring = route->ring,
                   .swaps = route->from_color != route->color};
  memcpy(wiring.positions, route->positions, sizeof wiring.positions);
  return wiring_text(arena, &wiring);
}

// The index that the key was first given.
static int32_t index_of(Arena *arena, Table *table, const char *key) {
  int32_t *index = table_find(table, key);
  if (!index) {
    index = ARENA_NEW(arena, int32_t);
    *index = (int32_t)table->count;
    table_set(arena, table, key, index);
  }
  return *index;
}

static int32_t route_set_index(Linker *linker, const Site *site) {
  Arena *arena = linker->paint->arena;
  Text key = {.arena = arena};
  VEC_EACH (entry, site->routes)
    text_printf(&key, "%d %d %s", entry->route.color, entry->route.from_color,
                route_text(arena, &entry->route));
  int32_t index = index_of(arena, &linker->route_sets, text_string(&key));
  if ((size_t)index < linker->image.route_sets.count) return index;
  RouteSet set = {0};
  VEC_EACH (entry, site->routes) VEC_PUSH(arena, set.routes, entry->route);
  VEC_PUSH(arena, linker->image.route_sets, set);
  return index;
}

static const Look *look_of_site(Linker *linker, const Site *site) {
  Arena *arena = linker->paint->arena;
  if (!site->variant && !site->routes.count) return NULL;
  Look look = {NO_INDEX, NO_INDEX, site->routes.count ? route_set_index(linker, site) : NO_INDEX};
  if (site->variant) {
    look.kernel = (int32_t)site->variant->index;
    look.region = index_of(arena, &linker->regions, site->region);
    if ((size_t)look.region == linker->image.regions.count)
      VEC_PUSH(arena, linker->image.regions, site->region);
  }
  return paint_intern(linker->paint, &look, sizeof look);
}

static const void *look_of_tile(void *context, const void *site, const void *none, int x) {
  (void)none, (void)x;
  return ((const Linker *)context)->looks[((const Site *)site)->index];
}

static const void *looks_of_row(void *context, const void *row, const void *none, int y) {
  (void)none, (void)y;
  Linker *linker = context;
  return line_blend(linker->paint, &linker->tiles, row, 0, NULL, 0);
}

static void add_patches(Linker *linker, const Fabric *fabric) {
  Paint *paint = linker->paint;
  linker->looks = ARENA_ARRAY(paint->arena, const Look *, fabric->sites.count);
  VEC_EACH (site, fabric->sites) linker->looks[(*site)->index] = look_of_site(linker, *site);
  linker->tiles = blender_new(paint, look_of_tile, linker);
  Blender rows = blender_new(paint, looks_of_row, linker);
  Cover cover = cover_with_lattices(paint->arena, line_blend(paint, &rows, fabric->rows, 0, NULL, 0));
  VEC_EACH (covered, cover) {
    const Look *look = covered->value;
    VEC_PUSH(paint->arena, linker->image.patches,
             (Patch){covered->tiles, look->kernel, look->region, look->routes});
  }
}

static void add_kernels(Linker *linker, const Fabric *fabric) {
  Arena *arena = linker->paint->arena;
  Table attached = {0};
  VEC_EACH (each, fabric->variants) {
    const Variant *variant = *each;
    VEC_PUSH(arena, linker->image.kernels, variant->kernel);
    VEC_PUSH(arena, linker->image.attachments,
             (Attachment){arena_printf(arena, "listing/%zu", variant->index),
                          arena_strndup(arena, variant->listing, scopes_start(variant->listing))});
    VEC_EACH (file, variant->kernel.files) {
      const Source *source = table_find(&attached, *file) ? NULL : kernel_source(linker->paint, *file);
      if (!source) continue;
      table_set(arena, &attached, *file, linker);
      VEC_PUSH(arena, linker->image.attachments,
               (Attachment){arena_printf(arena, "source/%s", *file), source->text});
    }
  }
}

Image link_image(Paint *paint, const Fabric *fabric) {
  Linker linker = {.paint = paint,
                   .image = {.arch = paint->options->arch,
                             .width = (uint16_t)fabric->width,
                             .height = (uint16_t)fabric->height,
                             .left = (uint16_t)fabric->layout.corner.x,
                             .bottom = (uint16_t)fabric->layout.corner.y}};
  add_kernels(&linker, fabric);
  add_patches(&linker, fabric);
  if (fabric->entrances.count)
    VEC_PUSH(paint->arena, linker.image.attachments,
             (Attachment){"entrances", entrances_text(paint, fabric)});
  linker.image.build_id = image_build_id(&linker.image);
  return linker.image;
}
