// The ranges of an image's fabric, routes, patches and blobs.
#include "image/check.h"

#include "image/region.h"

static bool bank_route_ok(const Route *route) {
  for (int i = 0; i < SWITCH_POSITIONS; i++)
    if (route->positions[i] != POSITION_UNUSED) return false;
  return color_can_carry_messages(route->color) && route->from_color == route->color && route->start == 0 &&
         !route->ring && route->pop == POP_NEVER;
}

static bool route_ok(const Route *route) {
  if (route_is_by_header(route)) return bank_route_ok(route);
  for (int i = 0; i < SWITCH_POSITIONS; i++)
    if (position_input(route->positions[i]) > PORT_NONE) return false;
  return route->color < COLOR_COUNT && route->from_color < COLOR_COUNT &&
         route->position_count <= SWITCH_POSITIONS && route->start < route->position_count &&
         route->pop <= POP_ALWAYS;
}

static bool route_set_ok(const RouteSet *set) {
  uint32_t painted = 0, in_banks = 0;
  VEC_EACH (route, set->routes) {
    if (!route_ok(route) || (route != set->routes.items && route[-1].color >= route->color)) return false;
    *(route_is_by_header(route) ? &in_banks : &painted) |= route_colors(route);
  }
  return !(painted & in_banks);
}

static bool index_ok(int32_t index, size_t count) {
  return index == NO_INDEX || (size_t)index < count;
}

static bool span_ok(uint64_t first, uint64_t count, uint64_t step, uint64_t limit) {
  return count > 0 && step > 0 && first + (count - 1) * step < limit;
}

static bool patch_ok(const Image *image, const Patch *patch) {
  Lattice tiles = patch->tiles;
  return span_ok(tiles.x, tiles.columns, tiles.dx, image->width) &&
         span_ok(tiles.y, tiles.rows, tiles.dy, image->height) &&
         index_ok(patch->kernel, image->kernels.count) && index_ok(patch->region, image->regions.count) &&
         index_ok(patch->routes, image->route_sets.count) &&
         (patch->kernel == NO_INDEX) == (patch->region == NO_INDEX);
}

// False if one was taken already.
static bool take_tiles(const Image *image, Lattice tiles, bool *taken) {
  for (size_t row = 0; row < tiles.rows; row++) {
    bool *first = taken + (tiles.y + row * tiles.dy) * image->width + tiles.x;
    for (size_t column = 0; column < tiles.columns; column++) {
      if (first[column * tiles.dx]) return false;
      first[column * tiles.dx] = true;
    }
  }
  return true;
}

static bool blob_ok(const ImageRegion *region, const Blob *blob) {
  uint64_t tiles = blob->uniform ? 1 : region->tile_count;
  VEC_EACH (kernel, region->kernels) {
    const Symbol *symbol = kernel_symbol(*kernel, blob->symbol);
    if (!symbol || symbol_words(symbol) * tiles != blob->count) return false;
  }
  return region->tile_count > 0;
}

static const char *check_tiles(const Image *image, Arena *arena, Arena *scratch) {
  bool *taken = ARENA_ARRAY(scratch, bool, (size_t)image->width * image->height);
  for (size_t i = 0; i < image->patches.count; i++)
    if (!patch_ok(image, &image->patches.items[i]) ||
        !take_tiles(image, image->patches.items[i].tiles, taken))
      return arena_printf(arena, "patch %zu", i);
  const ImageRegion *regions = image->blobs.count ? image_regions(image, scratch) : NULL;
  VEC_EACH (blob, image->blobs)
    if (blob->region >= image->regions.count || !blob_ok(&regions[blob->region], blob))
      return arena_printf(arena, "the data of %s", blob->symbol);
  return NULL;
}

static const char *find_bad_part(const Image *image, Arena *arena) {
  if (!machine_find(image->arch)) return "the architecture";
  if (image->width == 0 || image->height == 0 || !fabric_size_fits(image->width, image->height))
    return "the size of the fabric";
  if (image->left + image->width - 1 > FABRIC_MAX_COORDINATE ||
      image->bottom + image->height - 1 > FABRIC_MAX_COORDINATE)
    return "the corner of the fabric";
  VEC_EACH (kernel, image->kernels) {
    const char *part = kernel_check(kernel, arena);
    if (part) return arena_printf(arena, "%s of the kernel %s", part, kernel->name);
  }
  for (size_t i = 0; i < image->route_sets.count; i++)
    if (!route_set_ok(&image->route_sets.items[i])) return arena_printf(arena, "route set %zu", i);
  Arena scratch = {0};
  const char *part = check_tiles(image, arena, &scratch);
  arena_free(&scratch);
  return part;
}

const char *image_check(const Image *image, Arena *arena) {
  const char *part = find_bad_part(image, arena);
  return part ? arena_printf(arena, "%s is out of range", part) : NULL;
}
