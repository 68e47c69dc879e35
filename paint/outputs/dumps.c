// The JSON outputs: `listing=`, about the kernels, and `regiondump=`, about the tiles.
#include "driver/link.h"
#include "image/region.h"
#include "outputs/json.h"
#include "outputs/outputs.h"
#include "syntax/syntax.h"

enum { DUMP_VERSION = 1 };

static json_t *values_json(const ValueMap *map, bool colors) {
  json_t *object = json_object();
  for (const ValueEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
    PaintValue value = entry->value;
    if ((value.kind == VALUE_COLOR) != colors) continue;
    json_object_set_new(object, entry->key,
                        value.kind == VALUE_FLOAT    ? json_real(value.real)
                        : value.kind == VALUE_STRING ? json_string(value.string)
                                                     : json_integer(value.integer));
  }
  return object;
}

static json_t *variant_json(Arena *arena, const Variant *variant) {
  json_t *calls = json_array();
  VEC_EACH (call, variant->calls)
    json_array_append_new(
        calls, json_pack("{s:o, s:i, s:i}", "file", json_path(arena, (*call)->at.source->path), "line",
                         location_line((*call)->at), "column", location_column((*call)->at)));
  return json_pack(
      "{s:o, s:o, s:o, s:o, s:o, s:o, s:I, s:I, s:I, s:o, s:[], s:s}", "name",
      json_path(arena, variant->name), "source", json_path(arena, variant->source), "listing",
      json_path(arena, variant->listing_path), "parameters", values_json(variant->bindings, false), "sockets",
      values_json(variant->bindings, true), "attributes", values_json(variant->attributes, false), "tiles",
      (json_int_t)variant->tile_count, "data_words", (json_int_t)variant->kernel.data.count, "code_words",
      (json_int_t)variant->kernel.code.count, "calls", calls, "regions", "text", variant->listing);
}

const char *listing_text(const FinishedBuild *product) {
  Arena *arena = product->paint->arena;
  json_t *kernels = json_array();
  VEC_EACH (variant, product->fabric->variants) json_array_append_new(kernels, variant_json(arena, *variant));
  const ImageRegion *regions = image_regions(product->image, arena);
  for (size_t i = 0; i < product->image->regions.count; i++) {
    VEC_EACH (kernel, regions[i].kernels) {
      json_t *object = json_array_get(kernels, (size_t)(*kernel - product->image->kernels.items));
      json_array_append_new(json_object_get(object, "regions"), json_path(arena, regions[i].name));
    }
  }
  return json_to_text(arena, json_pack("{s:i, s:s, s:o}", "version", DUMP_VERSION, "arch",
                                       product->image->arch, "kernels", kernels));
}

static json_t *index_json(int32_t index) {
  return index == NO_INDEX ? json_null() : json_integer(index);
}

static json_t *patch_json(const Patch *patch) {
  Lattice tiles = patch->tiles;
  return json_pack("{s:i, s:i, s:i, s:i, s:i, s:i, s:o, s:o, s:o}", "x", tiles.x, "y", tiles.y, "columns",
                   tiles.columns, "rows", tiles.rows, "dx", tiles.dx, "dy", tiles.dy, "kernel",
                   index_json(patch->kernel), "region", index_json(patch->region), "routes",
                   index_json(patch->routes));
}

static json_t *route_set_json(Arena *arena, const RouteSet *set) {
  json_t *routes = json_array();
  VEC_EACH (route, set->routes)
    json_array_append_new(routes, json_pack("{s:i, s:i, s:s}", "color", route->color, "from_color",
                                            route->from_color, "route", route_text(arena, route)));
  return routes;
}

const char *regiondump_text(const FinishedBuild *product) {
  Arena *arena = product->paint->arena;
  const Image *image = product->image;
  json_t *kernels = json_array(), *regions = json_array(), *route_sets = json_array(),
         *patches = json_array();
  VEC_EACH (variant, product->fabric->variants)
    json_array_append_new(kernels, json_pack("{s:o, s:o, s:o}", "name", json_path(arena, (*variant)->name),
                                             "parameters", values_json((*variant)->bindings, false),
                                             "sockets", values_json((*variant)->bindings, true)));
  const ImageRegion *region = image_regions(image, arena);
  for (size_t i = 0; i < image->regions.count; i++)
    json_array_append_new(regions, json_pack("{s:o, s:I}", "name", json_path(arena, region[i].name), "tiles",
                                             (json_int_t)region[i].tile_count));
  VEC_EACH (set, image->route_sets) json_array_append_new(route_sets, route_set_json(arena, set));
  VEC_EACH (patch, image->patches) json_array_append_new(patches, patch_json(patch));
  return json_to_text(arena, json_pack("{s:i, s:i, s:i, s:o, s:o, s:o, s:o}", "version", DUMP_VERSION,
                                       "width", image->width, "height", image->height, "kernels", kernels,
                                       "regions", regions, "route_sets", route_sets, "patches", patches));
}
