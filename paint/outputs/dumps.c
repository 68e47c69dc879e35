// The JSON outputs: `listing=`, about the kernels, and `regiondump=`, about the tiles.
#include "base/json_writer.h"
#include "driver/link.h"
#include "image/region.h"
#include "outputs/outputs.h"
#include "syntax/syntax.h"

enum { DUMP_VERSION = 1 };

// Either the colors of the map, or all its other values.
static void put_values(JsonWriter *json, const char *key, const ValueMap *map, bool colors) {
  json_begin_object(json, key);
  for (const ValueEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
    PaintValue value = entry->value;
    if ((value.kind == VALUE_COLOR) != colors) continue;
    if (value.kind == VALUE_FLOAT)
      json_put_real(json, entry->key, value.real);
    else if (value.kind == VALUE_STRING)
      json_put_string(json, entry->key, value.string);
    else
      json_put_integer(json, entry->key, value.integer);
  }
  json_end_object(json);
}

static void put_bindings(JsonWriter *json, const Variant *variant) {
  put_values(json, "parameters", variant->bindings, false);
  put_values(json, "sockets", variant->bindings, true);
}

static void put_calls(JsonWriter *json, const Variant *variant) {
  json_begin_array(json, "calls");
  VEC_EACH (call, variant->calls) {
    json_begin_object(json, NULL);
    json_put_string(json, "file", (*call)->at.source->path);
    json_put_integer(json, "line", location_line((*call)->at));
    json_put_integer(json, "column", location_column((*call)->at));
    json_end_object(json);
  }
  json_end_array(json);
}

static void put_variant(JsonWriter *json, const Variant *variant, const Strings *regions) {
  json_begin_object(json, NULL);
  json_put_string(json, "name", variant->name);
  json_put_string(json, "source", variant->source);
  json_put_string(json, "listing", variant->listing_path);
  put_bindings(json, variant);
  put_values(json, "attributes", variant->attributes, false);
  json_put_unsigned(json, "tiles", variant->tile_count);
  json_put_unsigned(json, "data_words", variant->kernel.data.count);
  json_put_unsigned(json, "code_words", variant->kernel.code.count);
  put_calls(json, variant);
  json_begin_array(json, "regions");
  VEC_EACH (region, *regions) json_put_string(json, NULL, *region);
  json_end_array(json);
  json_put_string(json, "text", variant->listing);
  json_end_object(json);
}

// For each kernel, the names of the regions that it is in.
static const Strings *regions_by_kernel(Arena *arena, const Image *image) {
  Strings *names = ARENA_ARRAY(arena, Strings, image->kernels.count);
  const ImageRegion *regions = image_regions(image, arena);
  for (size_t i = 0; i < image->regions.count; i++)
    VEC_EACH (kernel, regions[i].kernels)
      VEC_PUSH(arena, names[*kernel - image->kernels.items], regions[i].name);
  return names;
}

void write_listing(const FinishedBuild *build, FILE *out) {
  const Strings *regions = regions_by_kernel(build->paint->arena, build->image);
  JsonWriter json = {.out = out, .indent = 1};
  json_begin_object(&json, NULL);
  json_put_integer(&json, "version", DUMP_VERSION);
  json_put_string(&json, "arch", build->image->arch);
  json_begin_array(&json, "kernels");
  VEC_EACH (variant, build->fabric->variants) put_variant(&json, *variant, &regions[(*variant)->index]);
  json_end_array(&json);
  json_end_object(&json);
}

static void put_kernels(JsonWriter *json, const Fabric *fabric) {
  json_begin_array(json, "kernels");
  VEC_EACH (variant, fabric->variants) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", (*variant)->name);
    put_bindings(json, *variant);
    json_end_object(json);
  }
  json_end_array(json);
}

static void put_regions(JsonWriter *json, Arena *arena, const Image *image) {
  const ImageRegion *regions = image_regions(image, arena);
  json_begin_array(json, "regions");
  for (size_t i = 0; i < image->regions.count; i++) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", regions[i].name);
    json_put_unsigned(json, "tiles", regions[i].tile_count);
    json_end_object(json);
  }
  json_end_array(json);
}

static void put_route_set(JsonWriter *json, Arena *arena, const RouteSet *set) {
  json_begin_array(json, NULL);
  VEC_EACH (route, set->routes) {
    json_begin_object(json, NULL);
    json_put_integer(json, "color", route->color);
    json_put_integer(json, "from_color", route->from_color);
    json_put_string(json, "route", route_text(arena, route));
    json_end_object(json);
  }
  json_end_array(json);
}

static void put_index(JsonWriter *json, const char *key, int32_t index) {
  if (index == NO_INDEX)
    json_put_string(json, key, NULL);
  else
    json_put_integer(json, key, index);
}

static void put_patch(JsonWriter *json, const Image *image, const Patch *patch) {
  json_begin_object(json, NULL);
  json_put_integer(json, "x", image->left + patch->tiles.x);
  json_put_integer(json, "y", image->bottom + patch->tiles.y);
  json_put_integer(json, "columns", patch->tiles.columns);
  json_put_integer(json, "rows", patch->tiles.rows);
  json_put_integer(json, "dx", patch->tiles.dx);
  json_put_integer(json, "dy", patch->tiles.dy);
  put_index(json, "kernel", patch->kernel);
  put_index(json, "region", patch->region);
  put_index(json, "routes", patch->routes);
  json_end_object(json);
}

void write_regiondump(const FinishedBuild *build, FILE *out) {
  Arena *arena = build->paint->arena;
  const Image *image = build->image;
  JsonWriter json = {.out = out, .indent = 1};
  json_begin_object(&json, NULL);
  json_put_integer(&json, "version", DUMP_VERSION);
  json_put_integer(&json, "width", image->width);
  json_put_integer(&json, "height", image->height);
  json_put_integer(&json, "left", image->left);
  json_put_integer(&json, "bottom", image->bottom);
  put_kernels(&json, build->fabric);
  put_regions(&json, arena, image);
  json_begin_array(&json, "route_sets");
  VEC_EACH (set, image->route_sets) put_route_set(&json, arena, set);
  json_end_array(&json);
  json_begin_array(&json, "patches");
  VEC_EACH (patch, image->patches) put_patch(&json, image, patch);
  json_end_array(&json);
  json_end_object(&json);
}
