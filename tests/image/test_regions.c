// Regions, look-ups in kernels, the build ID and the text of the map.
#include "image/map.h"
#include "sample.h"
#include "unit.h"

#include <string.h>

TEST(a_region_starts_with_its_first_tile) {
  Arena arena = {0};
  Image image = sample_image(&arena);
  const ImageRegion *grid = &image_regions(&image, &arena)[SAMPLE_GRID];
  assert_int_equal(grid->tile_count, 6);
  assert_int_equal(grid->kernels.count, 2);
  assert_string_equal(grid->kernels.items[0]->name, "inner");
  const int32_t *patches = image_patch_grid(&image, &arena);
  const int32_t last_row[] = {4, NO_INDEX, 4, NO_INDEX, NO_INDEX, 5, 6};
  assert_memory_equal(patches + 3 * 7, last_row, sizeof last_row);
  arena_free(&arena);
}

TEST(code_is_found_by_address) {
  Arena arena = {0};
  Image image = sample_image(&arena);
  const Kernel *kernel = image.kernels.items;
  uint16_t start = kernel_code_address(kernel);
  assert_int_equal(kernel_note(kernel, start)->at.line, 7);
  assert_null(kernel_note(kernel, start + 1));
  assert_string_equal(kernel_block(kernel, MEMORY_WORDS - 1)->name, "main");
  assert_null(kernel_block(kernel, start - 1));
  assert_null(kernel_block(kernel, MEMORY_WORDS));
  arena_free(&arena);
}

TEST(the_build_id_follows_code_symbols_and_routes_only) {
  Arena arena = {0};
  Image image = sample_image(&arena);
  image.blobs.count = image.attachments.count = 0;
  image.kernels.items[0].symbols.items[0].at.line++;
  assert_int_equal(image_build_id(&image), image.build_id);
  uint16_t *const fields[] = {image.kernels.items[0].code.items,
                              &image.kernels.items[1].symbols.items[0].address,
                              &image.patches.items[0].tiles.x};
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    ++*fields[i];
    assert_int_not_equal(image_build_id(&image), image.build_id);
    --*fields[i];
  }
  image.route_sets.items[0].routes.items[0].ring = false;
  assert_int_not_equal(image_build_id(&image), image.build_id);
  arena_free(&arena);
}

TEST(the_map_has_the_form_that_makefiles_cut_up) {
  static const char *const lines[] = {
      "\ngrid.                [ y<2 x<3            ] ( 0x0            1+x 1+y )\n",
      "\ngrid.u               [ y<2 x<3 n<4 _word<2 ] ( 0x0+2*n+_word  1+x 1+y )\n",
      "\ngrid.halves          [ y<2 x<3 n0<2 n1<2  ] ( 0x4+2*n0+n1    1+x 1+y )\n",
      "\ngrid.field           [ y<2 x<3 x_<2       ] ( 0x12+x_        1+x 1+y )\n",
      "\nell.gain             [ t<3                ] ( 0x8            column(t) row(t) )\n",
      "\ncomb.                [ y<1 x<3            ] ( 0x0            column(x) 3 )\n",
      "[ x<3 y<2            ] ( 0x0+y          column(x) 3 )\n",
      "\none.vxp              [ n<4                ] ( 0x0+n          6 3 )\n",
  };
  Arena arena = {0};
  Image image = sample_image(&arena);
  Text text = {.arena = &arena};
  map_format(&image, &text);
  for (size_t i = 0; i < COUNT_OF(lines); i++)
    if (!strstr(text.chars, lines[i])) fail_msg("no%sin\n%s", lines[i], text.chars);
  assert_null(strstr(text.chars, "odd"));
  assert_null(strstr(text.chars, "hidden"));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_region_starts_with_its_first_tile),
      cmocka_unit_test(code_is_found_by_address),
      cmocka_unit_test(the_build_id_follows_code_symbols_and_routes_only),
      cmocka_unit_test(the_map_has_the_form_that_makefiles_cut_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
