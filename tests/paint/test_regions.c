// Regions and their lattices, against a plain grid that holds every tile.
#include "unit.h"

#include "driver/lattice.h"
#include "layout/region.h"
#include "syntax/syntax.h"

enum { SIDE = 96, SEEDS = 300, OPERATIONS = 12 };

// A bit for each color that a tile has, and one for the tile itself.
typedef struct Grid {
  uint8_t cells[SIDE][SIDE];
} Grid;

typedef struct Fixture {
  Arena arena;
  Diagnostics diagnostics;
  PaintNode call;
  Paint paint;
  uint64_t random;
} Fixture;

static void fixture_open(Fixture *fixture, uint64_t seed) {
  *fixture = (Fixture){.random = seed};
  fixture->paint =
      (Paint){.arena = &fixture->arena, .diagnostics = &fixture->diagnostics, .call = &fixture->call};
}

static int draw(Fixture *fixture, int limit) {
  fixture->random = hash_bytes(0, &fixture->random, sizeof fixture->random);
  return (int)(fixture->random % (uint64_t)limit);
}

static uint8_t cell_of(const Tile *tile) {
  unsigned cell = 0x80;
  for (size_t i = 0; tile->routes && i < tile->routes->count; i++) cell |= 1U << tile->routes->items[i].color;
  return (uint8_t)cell;
}

static Grid grid_of_cover(const Cover *cover, Point corner) {
  Grid grid = {0};
  VEC_EACH (covered, *cover) {
    Lattice tiles = covered->tiles;
    for (int i = 0; i < tiles.columns * tiles.rows; i++) {
      uint8_t *cell = &grid.cells[corner.y + tiles.y + i / tiles.columns * tiles.dy]
                                 [corner.x + tiles.x + i % tiles.columns * tiles.dx];
      assert_int_equal(*cell, 0);
      *cell = cell_of(covered->value);
    }
  }
  return grid;
}

static Region painted_rectangle(Fixture *fixture, Point corner, int width, int height, int color) {
  RouteText route = {.route = {.positions = {position_of(PORT_C, 1U << PORT_C)}, .position_count = 1}};
  return region_paint(&fixture->paint, region_rectangle(&fixture->paint, corner, width, height), color,
                      &route);
}

static Region add_rectangle(Fixture *fixture, Region region, Grid *grid) {
  int x = draw(fixture, 12), y = draw(fixture, 12), width = draw(fixture, 5), height = draw(fixture, 5),
      color = draw(fixture, 7);
  for (int i = 0; i < width * height; i++)
    grid->cells[y + i / width][x + i % width] |= (uint8_t)(0x80U | 1U << color);
  Region both[] = {region, painted_rectangle(fixture, (Point){x, y}, width, height, color)};
  return region_union(&fixture->paint, both, 2);
}

static Region repeat(Fixture *fixture, Region region, Grid *grid) {
  int count = 1 + draw(fixture, 7), dx = draw(fixture, 8), dy = draw(fixture, 8);
  if (region.corner.x + region.width + count * dx > SIDE ||
      region.corner.y + region.height + count * dy > SIDE)
    return region;
  Grid one = *grid;
  for (int copy = 1; copy < count; copy++)
    for (int y = copy * dy; y < SIDE; y++)
      for (int x = copy * dx; x < SIDE; x++) grid->cells[y][x] |= one.cells[y - copy * dy][x - copy * dx];
  return region_repeat(&fixture->paint, region, count, (Point){dx, dy});
}

static Region flip(Fixture *fixture, Region region, Grid *grid) {
  Direction direction = draw(fixture, 2) ? HORIZONTAL : VERTICAL;
  Grid before = *grid;
  for (int y = 0; y < region.height; y++)
    for (int x = 0; x < region.width; x++)
      grid->cells[region.corner.y + y][region.corner.x + x] =
          before.cells[region.corner.y + (direction == VERTICAL ? region.height - 1 - y : y)]
                      [region.corner.x + (direction == HORIZONTAL ? region.width - 1 - x : x)];
  return region_flip(&fixture->paint, region, direction);
}

TEST(lattices_hold_each_tile_of_random_regions_once) {
  Region (*const operations[])(Fixture *, Region, Grid *) = {add_rectangle, add_rectangle, repeat, flip};
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Fixture fixture;
    fixture_open(&fixture, seed);
    Region region = {0};
    Grid grid = {0};
    for (int i = 0; i < OPERATIONS; i++)
      region = operations[draw(&fixture, COUNT_OF(operations))](&fixture, region, &grid);
    Cover cover = cover_with_lattices(&fixture.arena, region.rows);
    Grid covered = grid_of_cover(&cover, region.corner);
    assert_memory_equal(&covered, &grid, sizeof grid);
    arena_free(&fixture.arena);
  }
}

TEST(a_checkerboard_of_any_size_is_four_lattices_and_little_work) {
  Fixture fixture;
  fixture_open(&fixture, 0);
  Region squares[4];
  for (int i = 0; i < 4; i++) squares[i] = painted_rectangle(&fixture, (Point){i % 2, i / 2}, 1, 1, i);
  Region board = region_union(&fixture.paint, squares, 4);
  board = region_repeat(&fixture.paint, board, WAFER_WIDTH / 2, (Point){2, 0});
  board = region_repeat(&fixture.paint, board, WAFER_HEIGHT / 2, (Point){0, 2});
  assert_int_equal(cover_with_lattices(&fixture.arena, board.rows).count, 4);
  assert_in_range(fixture.paint.steps, 1, 10 * (WAFER_WIDTH + WAFER_HEIGHT));
  arena_free(&fixture.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lattices_hold_each_tile_of_random_regions_once),
      cmocka_unit_test(a_checkerboard_of_any_size_is_four_lattices_and_little_work),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
