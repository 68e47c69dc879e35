// Tungsten's front end as another program uses it: sources from memory, messages to a sink, again and again.
#include "editor.h"
#include "tungsten.h"
#include "unit.h"

#include <malloc.h>

typedef struct Heard {
  bool is_right;
  char lines[512];
} Heard;

static Heard check_with(const char *kernel, const char *helper) {
  Buffer buffers[] = {{"unsaved/k.w", kernel},
                      {"unsaved/helper.w", helper},
                      {"installed/tools.w", "i32 const ONE = 1; xp mine;"},
                      {0}};
  Editor editor;
  editor_open(&editor, buffers);
  SourceProvider sources = editor_sources(&editor);
  Diagnostics diagnostics = editor_diagnostics(&editor);
  Heard heard;
  heard.is_right = tungsten_check(
      &diagnostics, &(CompileOptions){.sources = &sources, .installed_library = "installed"}, "unsaved/k.w");
  snprintf(heard.lines, sizeof heard.lines, "%s", text_string(&editor.heard));
  arena_free(&editor.arena);
  return heard;
}

TEST(the_kernel_and_its_imports_come_from_the_callback) {
  Heard heard = check_with("import helper; import tools; sp mine <- twice(ONE);",
                           "import tools; function twice(xp n) { return 2 * n; }");
  assert_string_equal(heard.lines, "");
  assert_true(heard.is_right);
}

TEST(a_missing_source_is_a_message) {
  assert_string_equal(check_with("import helper;", NULL).lines, "error cannot-find unsaved/k.w:1 `helper`\n");
  Heard heard = check_with(NULL, NULL);
  assert_string_equal(heard.lines, "error cannot-find\n");
  assert_false(heard.is_right);
}

TEST(a_mistake_in_two_copies_is_said_once_with_its_call) {
  Heard heard = check_with("import helper; sp a[1], b[2]; clear(a); clear(b);",
                           "function clear(sp v[]) { v[1 + 1] <- 0.; }");
  assert_string_equal(
      heard.lines,
      "error out-of-bounds unsaved/helper.w:1 `+`, in this call of 'clear' unsaved/k.w:1 `clear(a)`\n");
  assert_false(heard.is_right);
}

TEST(a_warning_leaves_the_kernel_right) {
  Heard heard = check_with("socket rx, tx; tx[] <- rx[];", NULL);
  assert_string_equal(heard.lines, "warning untyped-receive unsaved/k.w:1 `rx[]`\n");
  assert_true(heard.is_right);
}

TEST(it_makes_no_code) {
  assert_true(check_with("sp more_than_a_pe_holds[30000];", NULL).is_right);
}

static size_t bytes_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

// Under AddressSanitizer the count stands still, and its own check at exit finds a leak.
TEST(a_call_keeps_nothing) {
  // Each ends at another stage: the scanner, the parser, an import, `check`, `lower`, and the end.
  static const char *const kernels[] = {"xp x; /*", "xp x y;",           "import helper;",
                                        "x <- 1;",  "xp x[1] = {1, 2};", "import tools; xp x <- ONE;"};
  enum { WARM_UP = 10, ROUNDS = 20 };
  Heard first[COUNT_OF(kernels)];
  size_t before = 0;
  for (int round = 0; round < ROUNDS; round++) {
    if (round == WARM_UP) before = bytes_in_use();
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
      Heard heard = check_with(kernels[k], "{ {");
      if (!round) first[k] = heard;
      assert_string_equal(heard.lines, first[k].lines);
      assert_int_equal(heard.is_right, k == COUNT_OF(kernels) - 1);
    }
  }
  assert_int_equal(bytes_in_use(), before);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_kernel_and_its_imports_come_from_the_callback),
      cmocka_unit_test(a_missing_source_is_a_message),
      cmocka_unit_test(a_mistake_in_two_copies_is_said_once_with_its_call),
      cmocka_unit_test(a_warning_leaves_the_kernel_right),
      cmocka_unit_test(it_makes_no_code),
      cmocka_unit_test(a_call_keeps_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
