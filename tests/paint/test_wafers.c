// Layouts of a whole wafer, evaluated within a number of steps. A step bounds both time and memory.
#include "unit.h"

#include "base/text.h"
#include "language/evaluate.h"

#include <string.h>

// The first is for work that follows the sides of a layout, and the second for work on each of its tiles.
enum { FEW_STEPS = 1000000, MANY_STEPS = 12000000, WIDTH = 750, HEIGHT = 994 };

static Arena arena;

static const void *read_program(void *program, Arena *into, const char *path, size_t limit, size_t *length) {
  (void)path, (void)limit;
  *length = strlen(program);
  return arena_strdup(into, program);
}

// The program itself, and then the routing of its transports, may each take `steps`.
static Region evaluated(const char *program, int64_t steps) {
  SourceProvider sources = {DISK_SOURCES.find, read_program, DISK_SOURCES.identify,
                            arena_printf(&arena,
                                         "let W = %d  let H = %d  let a = color(1)  let b = color(2)\n%s",
                                         WIDTH, HEIGHT, program)};
  PaintOptions options = {.sources = &sources};
  Diagnostics diagnostics = diagnostics_open("paint");
  Paint paint = {&arena, &diagnostics, &options, .steps = MAX_STEPS - steps};
  Region layout;
  assert_true(paint_evaluate(&paint, "wafer.paint", &layout));
  assert_in_range(paint.steps, 0, steps);
  return layout;
}

static const Tile *tile_at(Region layout, int x, int y) {
  return line_at(line_at(layout.rows, y), x);
}

static void assert_route(Region layout, int x, int y, int color, const char *route) {
  const PaintedRoute *painted = tile_route(tile_at(layout, x, y), color);
  assert_string_equal(painted ? wiring_text(&arena, &painted->wiring) : "none", route);
}

static void assert_nine_roles(const char *role, int64_t steps) {
  static const char *const orders[] = {"rep(rep(one 'i W 1 0) 'j H 0 1)",
                                       "hstackrep(vstackrep(one H 0 'j) W 0 'i)"};
  for (size_t i = 0; i < COUNT_OF(orders); i++) {
    Region layout = evaluated(arena_printf(&arena,
                                           "define side(i n) { setif(i == 0 0 setif(i == n - 1 2 1)) }\n"
                                           "define role(i j) { %s }\n"
                                           "let one = code(tile() 'k [ROLE:role(@i @j)])\n%s",
                                           role, orders[i]),
                              steps);
    const int columns[] = {0, WIDTH - 2, WIDTH - 1}, rows[] = {0, 1, HEIGHT - 1};
    for (int k = 0; k < 9; k++)
      assert_int_equal(tile_at(layout, columns[k % 3], rows[k / 3])->code->bindings->entries[0].value.integer,
                       k);
    assert_int_equal(layout.rows->count, 3);
    arena_free(&arena);
  }
}

TEST(roles_cost_the_sides_of_a_layout_and_not_its_area) {
  assert_nine_roles("side(i W) + 3 * side(j H)", FEW_STEPS);
  assert_nine_roles("setif(j == 0 side(i W) setif(j < H - 1 3 + side(i W) 6 + side(i W)))", FEW_STEPS);
}

TEST(a_branch_that_may_fail_costs_a_few_steps_a_tile) {
  assert_nine_roles("setif(j < H side(i W) + 3 * side(j H) error('outside))", MANY_STEPS);
}

// Each `#` of the form becomes the number of its copy.
static const char *written_out(const char *form, int count) {
  Text text = {.arena = &arena};
  for (int i = 0; i < count; i++)
    for (const char *c = form; *c; c++) {
      if (*c == '#')
        text_add_integer(&text, i);
      else
        text_add_byte(&text, *c);
    }
  return text_string(&text);
}

TEST(a_call_for_each_row_and_each_column_makes_no_tile_unlike_the_others) {
  for (int by_statements = 0; by_statements < 2; by_statements++) {
    const char *rows = written_out(by_statements ? "all : union(paint(rect(0 # W 1) a [L>R]))\n"
                                                 : "paint(rect(0 # W 1) a [L>R])\n",
                                   HEIGHT),
               *columns = written_out(by_statements ? "all : union(paint(rect(# 0 1 H) b [D>U]))\n"
                                                    : "paint(rect(# 0 1 H) b [D>U])\n",
                                      WIDTH);
    Region layout = evaluated(
        arena_printf(&arena, by_statements ? "let all = tile()\n%s%s" : "union(%s%s)", rows, columns),
        FEW_STEPS);
    assert_route(layout, WIDTH - 1, HEIGHT - 1, 1, "[L>R]");
    assert_route(layout, WIDTH - 1, HEIGHT - 1, 2, "[D>U]");
    assert_int_equal(layout.rows->count, 1);
    arena_free(&arena);
  }
}

#define ROW_FUNCTION                                                                                         \
  "define end(x y route n) { name(terminal(paint(tile(x y) a route) 'end 'data CENTER a) n) }\n"             \
  "define row(y) { [end(0 y [C>] text('s y)) end(W - 1 y [>C] text('d y))\n"                                 \
  "                 transport(text('s y \".end\") text('d y \".end\"))] }\n"

static void assert_rows_joined(const char *program, int64_t steps) {
  Region layout = evaluated(arena_printf(&arena, ROW_FUNCTION "%s", program), steps);
  assert_int_equal(layout.height, HEIGHT);
  for (int y = 0; y < HEIGHT; y++) {
    assert_route(layout, 0, y, 1, "[C>R]");
    assert_route(layout, WIDTH / 2, y, 1, "[L>R]");
    assert_route(layout, WIDTH - 1, y, 1, "[L>C]");
  }
  arena_free(&arena);
}

TEST(a_transport_in_each_row_costs_only_its_path) {
  assert_rows_joined("vstackrep(union(row(0)) H)", FEW_STEPS);
  assert_rows_joined(arena_printf(&arena, "union(%s)", written_out("row(#)\n", HEIGHT)), FEW_STEPS);
  assert_rows_joined(
      "define rows(n) { setif(n > 1 vstack(union(row(0)) rows(n - 1)) union(row(0))) }\nrows(H)",
      2 * (int64_t)FEW_STEPS);
}

TEST(so_does_one_that_must_go_round_something) {
  Region layout =
      evaluated(ROW_FUNCTION "vstackrep(union(row(0) paint(tile(300 0) a [U>D]) tile(0 1)) H / 2)",
                2 * (int64_t)FEW_STEPS);
  assert_route(layout, 300, HEIGHT - 1, 1, "[L>R]");
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(roles_cost_the_sides_of_a_layout_and_not_its_area),
      cmocka_unit_test(a_branch_that_may_fail_costs_a_few_steps_a_tile),
      cmocka_unit_test(a_call_for_each_row_and_each_column_makes_no_tile_unlike_the_others),
      cmocka_unit_test(a_transport_in_each_row_costs_only_its_path),
      cmocka_unit_test(so_does_one_that_must_go_round_something),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
