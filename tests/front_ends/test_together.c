// Both front ends in one program, as an editor would run them: on sources in memory, into a sink of its own.
#include "editor.h"
#include "language/evaluate.h"
#include "tungsten.h"
#include "unit.h"

static bool run_front_end(Editor *editor, const char *path) {
  Diagnostics diagnostics = editor_diagnostics(editor);
  SourceProvider sources = editor_sources(editor);
  if (!string_ends_with(path, ".paint"))
    return tungsten_check(&diagnostics, &(CompileOptions){.sources = &sources}, path);
  Paint paint = {
      .arena = &editor->arena, .diagnostics = &diagnostics, .options = &(PaintOptions){.sources = &sources}};
  Region layout;
  bool accepted = paint_evaluate(&paint, path, &layout);
  if (accepted) text_printf(&editor->heard, "%d by %d\n", layout.width, layout.height);
  return accepted;
}

// Twice, since nothing of one run may outlast it.
static void assert_gives(const Buffer *buffers, bool accepted, const char *read, const char *heard) {
  for (int run = 0; run < 2; run++) {
    Editor editor;
    editor_open(&editor, buffers);
    assert_int_equal(run_front_end(&editor, buffers[0].path), accepted);
    assert_string_equal(text_string(&editor.read), read);
    assert_string_equal(text_string(&editor.heard), heard);
    arena_free(&editor.arena);
  }
}

TEST(a_layout_comes_from_buffers_with_each_warning_once) {
  const Buffer buffers[] = {{"unsaved/a.paint", "include \"b.paint\"\nvstack(row(3) row(2))"},
                            {"unsaved/b.paint", "define row(n) {\n let r = rect(0 0 n 1)\n name(r 'x)\n r }"},
                            {0}};
  assert_gives(buffers, true, "unsaved/a.paint unsaved/b.paint ",
               "warning unused-result unsaved/b.paint:3 `name`\n3 by 2\n");
}

TEST(a_layouts_error_has_its_own_notes_and_then_the_calls) {
  const Buffer buffers[] = {{"a.paint", "define f(r) { union(code(r 'j)\n code(r 'k)) }\nf(tile())"}, {0}};
  assert_gives(
      buffers, false, "a.paint ",
      "error two-kernels a.paint:1 `union`, one is `j` a.paint:1 `code`, the other is `k` a.paint:2 `code`, "
      "in this call of `f` a.paint:3 `f`\n");
}

TEST(a_layouts_span_is_a_token_or_a_whole_expression) {
  assert_gives((Buffer[]){{"a.paint", "tile(1\n let"}, {0}}, false, "a.paint ",
               "error syntax-error a.paint:2 `let`, this bracket is still open a.paint:1 `(`\n");
  assert_gives((Buffer[]){{"a.paint", "1 + min(2 3) (* sum *)"}, {0}}, false, "a.paint ",
               "error no-layout a.paint:1 `1 + min(2 3)`\n");
  assert_gives((Buffer[]){{"a.paint", "include \"gone.paint\""}, {0}}, false, "a.paint ",
               "error cannot-find a.paint:1 `include \"gone.paint\"`\n");
}

TEST(a_kernel_comes_from_buffers) {
  const Buffer buffers[] = {
      {"unsaved/k.w", "import parts;\ntotal <- 1;"}, {"unsaved/parts.w", "xp total;"}, {0}};
  assert_gives(buffers, true, "unsaved/k.w unsaved/parts.w ", "");
}

TEST(a_kernels_errors_have_codes_spans_and_notes) {
  const Buffer buffers[] = {
      {"k.w", "import parts;\nsp total;\ntotal <- missing;"}, {"parts.w", "xp total;"}, {0}};
  assert_gives(buffers, false, "k.w parts.w ",
               "error already-declared k.w:2 `total`, it was declared here parts.w:1 `total`\n"
               "error not-declared k.w:3 `missing`\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_layout_comes_from_buffers_with_each_warning_once),
      cmocka_unit_test(a_layouts_error_has_its_own_notes_and_then_the_calls),
      cmocka_unit_test(a_layouts_span_is_a_token_or_a_whole_expression),
      cmocka_unit_test(a_kernel_comes_from_buffers),
      cmocka_unit_test(a_kernels_errors_have_codes_spans_and_notes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
