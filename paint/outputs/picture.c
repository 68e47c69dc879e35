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

// A dot marks where a route comes from or goes to the core. A bank leads every way, so it is a cross.
static void put_route(FILE *out, const Route *route) {
  double lane = lane_of(route->color), from = lane_of(route->from_color);
  const double x[] = {0, 1, lane, lane, lane}, y[] = {lane, lane, 1, 0, lane};
  const double from_x[] = {0, 1, from, from, from}, from_y[] = {from, from, 1, 0, from};
  fprintf(out, "  %d wire", route->color);
  if (route_is_by_header(route))
    fprintf(out, " 0 %.2f %.2f %.2f 1 %.2f link %.2f 0 %.2f %.2f %.2f 1 link %.2f %.2f dot", lane, lane, lane,
            lane, lane, lane, lane, lane, lane, lane);
  for (int i = 0; i < route->position_count; i++) {
    Port input = position_input(route->positions[i]);
    for (Port output = PORT_L; input != PORT_NONE && output <= PORT_C; output++) {
      if (!(route->positions[i] & 1U << output)) continue;
      fprintf(out, " %.2f %.2f %.2f %.2f %.2f %.2f link", x[output], y[output], port_dx(input) ? lane : from,
              port_dx(input) ? from : lane, from_x[input], from_y[input]);
      if (input == PORT_C || output == PORT_C) fprintf(out, " %.2f %.2f dot", lane, lane);
    }
  }
  fputs("\n", out);
}

static void put_route_sets(FILE *out, const Image *image) {
  VEC_EACH (set, image->route_sets) {
    fprintf(out, "/routes%td {\n", set - image->route_sets.items);
    VEC_EACH (route, set->routes) put_route(out, route);
    fputs("} def\n", out);
  }
}

static void put_patches(FILE *out, const Image *image, bool with_routes) {
  VEC_EACH (patch, image->patches) {
    Lattice tiles = patch->tiles;
    fprintf(out, "%d %d %d %d %d %d {", tiles.x, tiles.y, tiles.columns, tiles.rows, tiles.dx, tiles.dy);
    if (patch->region == NO_INDEX)
      fputs(" 0.93 setgray box\n", out);
    else
      fprintf(out, " %d region box\n", patch->region);
    if (with_routes && patch->routes != NO_INDEX) fprintf(out, "  routes%d\n", patch->routes);
    fputs("} patch\n", out);
  }
}

static void put_legend(FILE *out, const Image *image, uint32_t colors) {
  for (size_t i = 0; i < image->regions.count; i++) {
    fputs("(", out);
    for (const char *c = image->regions.items[i]; *c; c++) {
      if (*c == '(' || *c == ')' || *c == '\\') fputs("\\", out);
      fputc(*c & 0x80 ? '?' : *c, out);
    }
    fprintf(out, ") %zu region key\n", i);
  }
  for (int color = 0; color < COLOR_COUNT; color++)
    if (colors & 1U << color) fprintf(out, "(color %d) %d wire key\n", color, color);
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

  fprintf(out, "%%!PS-Adobe-3.0 EPSF-3.0\n%%%%BoundingBox: 0 0 %.0f %.0f\n%%%%EndComments\n%s",
          width + LEGEND_POINTS, height + 2 * MARGIN, PROLOG);
  fprintf(out, "%d %d translate\ngsave %g dup scale 0.02 setlinewidth\n", MARGIN, MARGIN, scale);
  if (with_routes) put_route_sets(out, image);
  put_patches(out, image, with_routes);
  fprintf(out, "grestore %.0f %.0f translate\n", width + MARGIN, height - LEGEND_LINE);
  put_legend(out, image, colors);
  fputs("showpage\n%%EOF\n", out);
}
