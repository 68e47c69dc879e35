// Builds the layout from an image.
#include "load/layout.h"

#include "core/core.h"
#include "image/region.h"

enum { LINK_COUNT = PORT_C };

void routes_find_rivals(const Route *const routes[COLOR_COUNT], uint32_t rivals[COLOR_COUNT]) {
  uint32_t users[LINK_COUNT][PORT_NONE] = {0}; // the colors on each link, by their input port
  for (int color = 0; color < COLOR_COUNT; color++) {
    rivals[color] = 0;
    for (int i = 0; routes[color] && i < routes[color]->position_count; i++) {
      uint8_t position = routes[color]->positions[i];
      for (int link = 0; link < LINK_COUNT && position_input(position) < PORT_NONE; link++)
        if (position_outputs(position) >> link & 1) users[link][position_input(position)] |= 1U << color;
    }
  }
  for (int link = 0; link < LINK_COUNT; link++) {
    for (int port = 0; port < PORT_NONE; port++) {
      for (uint32_t colors = users[link][port]; colors; colors &= colors - 1)
        for (int other = 0; other < PORT_NONE; other++)
          if (other != port) rivals[__builtin_ctz(colors)] |= users[link][other] & ~(colors & -colors);
    }
  }
}

static bool takes(const Route *route, Port port, uint8_t color) {
  for (int i = 0; route && route->from_color == color && i < route->position_count; i++)
    if (position_input(route->positions[i]) == port) return true;
  return false;
}

const Route *routes_taker(const Route *const routes[COLOR_COUNT], Port port, uint8_t color) {
  if (takes(routes[color], port, color)) return routes[color];
  // Partners are usually neighbours.
  for (int distance = 1; distance < COLOR_COUNT; distance++) {
    if (color >= distance && takes(routes[color - distance], port, color)) return routes[color - distance];
    if (color + distance < COLOR_COUNT && takes(routes[color + distance], port, color))
      return routes[color + distance];
  }
  return NULL;
}

static const Painted *index_routes(const Image *image, Arena *arena) {
  Painted *painted = ARENA_ARRAY(arena, Painted, image->route_sets.count + 1);
  for (size_t i = 0; i < image->route_sets.count; i++) {
    VEC_EACH (route, image->route_sets.items[i].routes) painted[i].routes[route->color] = route;
    routes_find_rivals(painted[i].routes, painted[i].rivals);
  }
  return painted;
}

// A row's work is taken to follow its cores, with a little for its routers.
void layout_cut(Layout *layout, Arena *arena, size_t used, size_t count) {
  enum { CORE_WEIGHT = 8 };
  size_t rows = layout->image->height;
  uint64_t *below = ARENA_ARRAY(arena, uint64_t, rows + 1);
  VEC_EACH (patch, layout->image->patches)
    for (size_t row = 0; row < patch->tiles.rows; row++)
      below[patch->tiles.y + row * patch->tiles.dy + 1] +=
          (uint64_t)patch->tiles.columns * (patch->kernel == NO_INDEX ? 1 : CORE_WEIGHT);
  for (size_t row = 0; row < rows; row++) below[row + 1] += below[row];
  if (used > rows) used = rows;
  layout->band_count = count;
  layout->band_starts = ARENA_ARRAY(arena, uint32_t, count + 1);
  size_t row = 0;
  for (size_t band = 1; band < used; band++) {
    size_t last = rows - (used - band);
    row++;
    while (row < last && below[row] * used < below[rows] * band) row++;
    layout->band_starts[band] = (uint32_t)row * layout->width;
  }
  for (size_t band = used; band <= count; band++) layout->band_starts[band] = layout->tile_count;
}

Layout layout_new(const Image *image, Arena *arena) {
  Layout layout = {.image = image,
                   .machine = machine_find(image->arch),
                   .width = image->width,
                   .tile_count = (uint32_t)image->width * image->height,
                   .patches = image_patch_grid(image, arena),
                   .painted = index_routes(image, arena)};
  Program *programs = ARENA_ARRAY(arena, Program, image->kernels.count);
  for (size_t i = 0; i < image->kernels.count; i++)
    program_decode(&programs[i], arena, layout.machine, &image->kernels.items[i], (uint32_t)i);
  layout.programs = programs;
  return layout;
}

size_t layout_band(const Layout *layout, uint32_t tile) {
  size_t band = 0;
  while (layout->band_starts[band + 1] <= tile) band++;
  return band;
}

uint64_t layout_bytes(const Layout *layout, uint32_t first_tile, uint32_t end_tile) {
  uint64_t bytes = 0;
  for (uint32_t tile = first_tile; tile < end_tile; tile++) {
    const Program *program = layout_program(layout, tile);
    if (program) bytes += core_bytes(program);
  }
  return bytes;
}

uint32_t layout_neighbour(const Layout *layout, uint32_t tile, Port port) {
  switch (port) {
  case PORT_L: return tile % layout->width > 0 ? tile - 1 : NO_TILE;
  case PORT_R: return tile % layout->width < layout->width - 1 ? tile + 1 : NO_TILE;
  case PORT_U: return tile + layout->width < layout->tile_count ? tile + layout->width : NO_TILE;
  default: return tile >= layout->width ? tile - layout->width : NO_TILE;
  }
}
