// `ps=`: the layout in Encapsulated PostScript. It loops over each patch, so its size does not grow with the
// area.
#include "outputs/outputs.h"

#include <math.h>

enum {
  PAGE_POINTS = 720,
  MAX_TILE_POINTS = 72,
  MIN_ROUTED_TILE_POINTS = 6,
  LEGEND_POINTS = 200,
  LEGEND_LINE = 14,
  MARGIN = 12
};

static const char PROLOG[] =
    "/region { 0.618 mul dup floor sub 0.3 1 sethsbcolor } def\n"
    "/wire { 7 mul 24 mod 24 div 1 0.65 sethsbcolor } def\n"
    "/box { 0.03 0.03 0.94 0.94 rectfill } def\n"
    "/link { moveto lineto lineto stroke } def\n"
    "/dot { newpath 0.035 0 360 arc fill } def\n"
    "% x y columns rows dx dy drawing\n"
    "/patch { /draw exch def /dy exch def /dx exch def /rows exch def /columns exch def /y exch def /x exch "
    "def\n"
    "  0 1 rows 1 sub { dy mul y add /row exch def\n"
    "    0 1 columns 1 sub { gsave dx mul x add row translate draw grestore } for } for } def\n"
    "/key { 0 0 10 10 rectfill 0 setgray 14 2 moveto show 0 -14 translate } def\n"
    "/Helvetica findfont 10 scalefont setfont\n";

// Each color has its own lane across a tile.
static double lane_of(int color) {
  return 0.15 + 0.7 * (color * 7 % COLOR_COUNT) / (COLOR_COUNT - 1);
}

// A dot marks where a route comes from or goes to the core.
static void add_route(Text *text, const Route *route) {
  double lane = lane_of(route->color), from = lane_of(route->from_color);
  const double x[] = {0, 1, lane, lane, lane}, y[] = {lane, lane, 1, 0, lane};
  const double from_x[] = {0, 1, from, from, from}, from_y[] = {from, from, 1, 0, from};
  text_printf(text, "  %d wire", route->color);
  for (int i = 0; i < route->position_count; i++) {
    Port input = position_input(route->positions[i]);
    for (Port output = PORT_L; input != PORT_NONE && output <= PORT_C; output++) {
      if (!(route->positions[i] & 1U << output)) continue;
      text_printf(text, " %.2f %.2f %.2f %.2f %.2f %.2f link", x[output], y[output],
                  port_dx(input) ? lane : from, port_dx(input) ? from : lane, from_x[input], from_y[input]);
      if (input == PORT_C || output == PORT_C) text_printf(text, " %.2f %.2f dot", lane, lane);
    }
  }
  text_add(text, "\n");
}

static const char *routes_drawing(Arena *arena, const RouteSet *set) {
  Text text = {.arena = arena};
  VEC_EACH (route, set->routes) add_route(&text, route);
  return text_string(&text);
}

static void add_patches(Text *text, const Image *image, bool with_routes) {
  VEC_EACH (set, image->route_sets)
    if (with_routes)
      text_printf(text, "/routes%td {\n%s} def\n", set - image->route_sets.items,
                  routes_drawing(text->arena, set));
  VEC_EACH (patch, image->patches) {
    Lattice tiles = patch->tiles;
    text_printf(text, "%d %d %d %d %d %d {", tiles.x, tiles.y, tiles.columns, tiles.rows, tiles.dx, tiles.dy);
    if (patch->region == NO_INDEX)
      text_add(text, " 0.93 setgray box\n");
    else
      text_printf(text, " %d region box\n", patch->region);
    if (with_routes && patch->routes != NO_INDEX) text_printf(text, "  routes%d\n", patch->routes);
    text_add(text, "} patch\n");
  }
}

static void add_legend(Text *text, const Image *image, uint32_t colors) {
  for (size_t i = 0; i < image->regions.count; i++) {
    text_add(text, "(");
    for (const char *c = image->regions.items[i]; *c; c++) {
      if (*c == '(' || *c == ')' || *c == '\\') text_add(text, "\\");
      text_add_bytes(text, *c & 0x80 ? "?" : c, 1);
    }
    text_printf(text, ") %zu region key\n", i);
  }
  for (int color = 0; color < COLOR_COUNT; color++)
    if (colors & 1U << color) text_printf(text, "(color %d) %d wire key\n", color, color);
}

void write_picture(const FinishedBuild *build, FILE *out) {
  const Image *image = build->image;
  double scale = fmin(MAX_TILE_POINTS, PAGE_POINTS / fmax(image->width, image->height));
  bool with_routes = scale >= MIN_ROUTED_TILE_POINTS;
  uint32_t colors = 0;
  VEC_EACH (set, image->route_sets) {
    VEC_EACH (route, set->routes) colors |= (uint32_t)with_routes << route->color;
  }
  double width = ceil(scale * image->width);
  double height = fmax(ceil(scale * image->height),
                       LEGEND_LINE * ((double)image->regions.count + __builtin_popcount(colors)));

  Text text = {.arena = build->paint->arena};
  text_printf(&text, "%%!PS-Adobe-3.0 EPSF-3.0\n%%%%BoundingBox: 0 0 %.0f %.0f\n%%%%EndComments\n%s",
              width + LEGEND_POINTS, height + 2 * MARGIN, PROLOG);
  text_printf(&text, "%d %d translate\ngsave %g dup scale 0.02 setlinewidth\n", MARGIN, MARGIN, scale);
  add_patches(&text, image, with_routes);
  text_printf(&text, "grestore %.0f %.0f translate\n", width + MARGIN, height - LEGEND_LINE);
  add_legend(&text, image, colors);
  text_add(&text, "showpage\n%%EOF\n");
  fputs(text_string(&text), out);
}
