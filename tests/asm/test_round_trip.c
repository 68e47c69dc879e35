// Seeded instructions, names and arrangements of code come back from their text unchanged.
#include "../isa/samples.h"
#include "round_trip.h"
#include "unit.h"

#include "isa/text.h"

#include <string.h>

TEST(text_gives_the_instruction_that_it_was_printed_from) {
  Sampler sampler = {7};
  for (int opcode = 0; opcode < OPCODE_COUNT; opcode++) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    uint16_t words[200 * ISA_MAX_WORDS];
    size_t length = 0;
    text_add(&text, "function f {\n");
    for (int i = 0; i < 200; i++) {
      Instruction instruction = sample_instruction(&sampler, (Opcode)opcode);
      length += isa_encode(&instruction, words + length);
      isa_print_instruction(&text, &instruction, NULL);
      text_add(&text, ";\n");
    }
    text_add(&text, "}\n");
    const Image *image = assemble_text(&arena, text_string(&text));
    assert_non_null(image);
    assert_int_equal(image->kernels.items->code.count, length);
    assert_memory_equal(image->kernels.items->code.items, words, length * sizeof *words);
    assert_true(survives_round_trip(image));
    arena_free(&arena);
  }
}

static const char *sample_name(Sampler *sampler, Arena *arena) {
  static const char *const pieces[] = {
      "R",  "T",  "0",  "1",  "f", ".", "task", "end",          "α",    "e\xcc\x81", "\xc2\xa0",
      "\"", "\\", "\n", "\r", " ", ":", "//@",  "\xef\xbb\xbf", "\xff", "′",         "_"};
  Text name = {.arena = arena};
  for (uint32_t count = sample_below(sampler, 4); count > 0; count--)
    text_add(&name, pieces[sample_below(sampler, COUNT_OF(pieces))]);
  return text_string(&name);
}

TEST(any_bytes_may_be_a_name_or_a_file) {
  Sampler sampler = {8};
  for (int i = 0; i < 3000; i++) {
    Arena arena = {0};
    const char *name = sample_name(&sampler, &arena), *file = sample_name(&sampler, &arena);
    Text text = {.arena = &arena};
    text_add(&text, "task main id(8) { ");
    isa_print_name(&text, name);
    text_add(&text, ": jmp ");
    isa_print_name(&text, name);
    text_add(&text, ";");
    isa_end_line(&text, file, 7);
    text_add(&text, "}");
    const Image *image = assemble_text(&arena, text_string(&text));
    assert_non_null(image);
    assert_string_equal(image->kernels.items->labels.items->name, name);
    assert_string_equal(image->kernels.items->files.items[0], file);
    assert_true(survives_round_trip(image));
    arena_free(&arena);
  }
}

TEST(blocks_labels_and_probes_may_come_in_any_order) {
  static const char *const items[] = {"nop;",
                                      "jmp first;",
                                      "jmp first end;",
                                      "call R0 = first;",
                                      "words = { 0, 0 };",
                                      "words = { 0*4 };",
                                      "print \"\" () { }",
                                      "print \"\" () { }"};
  Sampler sampler = {9};
  for (int i = 0; i < 3000; i++) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    text_add(&text, "function first {\n");
    for (int k = 0; k < 8; k++) {
      uint32_t choice = sample_below(&sampler, COUNT_OF(items) + 6);
      if (choice < COUNT_OF(items))
        text_add(&text, items[choice]);
      else
        text_printf(&text,
                    choice % 3 == 0   ? "n%d:"
                    : choice % 3 == 1 ? "} task n%d {"
                                      : "} function n%d {",
                    k);
      text_printf(&text, " //@%u.w:%u\n", sample_below(&sampler, 4), sample_below(&sampler, 3));
    }
    text_add(&text, "}");
    const Image *image = assemble_text(&arena, text_string(&text));
    assert_non_null(image);
    assert_true(survives_round_trip(image));
    arena_free(&arena);
  }
}

static const Kernel *kernel_of(Arena *arena, const char *text) {
  const Image *image = assemble_text(arena, text);
  assert_non_null(image);
  return image->kernels.items;
}

TEST(only_a_name_asks_for_a_bounds_check) {
  Arena arena = {0};
  const Kernel *kernel =
      kernel_of(&arena, "local xp a; local xp b;"
                        "vector v = { .base=b-1, .stride=1 }; vector w = { .base=1, .stride=1 };"
                        "task t { add16 [b+5] = [1], [a+R1]; }");
  assert_memory_equal(kernel->notes.items->within, ((int32_t[]){1, NO_INDEX, 0}),
                      sizeof kernel->notes.items->within);
  assert_int_equal(kernel->descriptors.items[0].within, 1);
  assert_int_equal(kernel->descriptors.items[1].within, NO_INDEX);
  arena_free(&arena);
}

TEST(a_branch_skips_a_probe_before_its_label) {
  Arena arena = {0};
  const Kernel *kernel = kernel_of(&arena, "task t { print \"\" () {} again: print \"\" () {} jmp again; }");
  assert_true(kernel->probes.items[0].fall_through_only);
  assert_false(kernel->probes.items[1].fall_through_only);
  arena_free(&arena);
}

TEST(a_task_is_a_handler_by_its_id) {
  Arena arena = {0};
  const Kernel *kernel =
      kernel_of(&arena, "task a_b_c id(7) {} task d_e id(8) {} task f_g id(31) {} task h id(32) {}");
  assert_string_equal(kernel->blocks.items[0].handler, "c");
  assert_null(kernel->blocks.items[1].handler);
  assert_null(kernel->blocks.items[2].handler);
  assert_string_equal(kernel->blocks.items[3].handler, "h");
  arena_free(&arena);
}

TEST(the_last_instruction_of_a_task_ends_it) {
  static const struct {
    const char *text;
    Opcode last;
    bool ends;
  } rows[] = {{"task t { nop; }", OP_NOP, true},     {"function t { nop; }", OP_NOP, false},
              {"task t { jmp t; }", OP_JMP, false},  {"task t { P0? jmp t; }", OP_JMP, true},
              {"task t { nop; l: }", OP_EXIT, true}, {"task t { call R0 = t; }", OP_EXIT, true},
              {"task t { }", OP_EXIT, true}};
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    const Kernel *kernel = kernel_of(&arena, rows[i].text);
    size_t length = MEMORY_WORDS - kernel->notes.items[kernel->notes.count - 1].address;
    Instruction last;
    assert_int_equal(isa_decode(kernel->code.items + kernel->code.count - length, length, &last), length);
    assert_int_equal(last.opcode, rows[i].last);
    assert_int_equal(last.ends_task, rows[i].ends);
  }
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(text_gives_the_instruction_that_it_was_printed_from),
      cmocka_unit_test(any_bytes_may_be_a_name_or_a_file),
      cmocka_unit_test(blocks_labels_and_probes_may_come_in_any_order),
      cmocka_unit_test(only_a_name_asks_for_a_bounds_check),
      cmocka_unit_test(a_branch_skips_a_probe_before_its_label),
      cmocka_unit_test(a_task_is_a_handler_by_its_id),
      cmocka_unit_test(the_last_instruction_of_a_task_ends_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
