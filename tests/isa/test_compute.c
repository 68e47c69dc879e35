// What the integer instructions and comparisons give, and that every loop means its elements in order.
#include "samples.h"
#include "unit.h"

#include "isa/compute.h"
#include "isa/element.h"

#include <stdlib.h>

TEST(integers_wrap_and_comparisons_know_their_types) {
  // clang-format off
  static const struct { Opcode opcode; uint32_t a, b, c, want; } rows[] = {
      {OP_ABS16, 0x8000, 0, 0, 0x8000},          {OP_ABS32, 0xfffffffb, 0, 0, 5},
      {OP_ADD16, 0xffff, 2, 0, 1},               {OP_ADD32, 0xffff, 2, 0, 0x10001},
      {OP_SUB16, 1, 2, 0, 0xffff},               {OP_SUB32, 1, 2, 0, 0xffffffff},
      {OP_IMUL16, 0xffff, 0xffff, 0, 1},         {OP_IMUL32, 0x10001, 0x10001, 0, 0x20001},
      {OP_DIV16, 0xfff9, 2, 0, 0xfffd},          {OP_DIV32, 0x80000000, 0xffffffff, 0, 0x80000000},
      {OP_DIVU16, 0xfff9, 2, 0, 0x7ffc},         {OP_DIVU32, 0xfffffff9, 2, 0, 0x7ffffffc},
      {OP_REM16, 0xfff9, 2, 0, 0xffff},          {OP_REM32, 0x80000000, 0xffffffff, 0, 0},
      {OP_REMU16, 0xfff9, 10, 0, 9},             {OP_REMU32, 0xfffffff9, 10, 0, 9},
      {OP_AND16, 12, 10, 0, 8},                  {OP_AND32, 12, 10, 0, 8},
      {OP_OR16, 12, 10, 0, 14},                  {OP_OR32, 12, 10, 0, 14},
      {OP_XOR16, 12, 10, 0, 6},                  {OP_XOR32, 12, 10, 0, 6},
      {OP_SLL16, 3, 15, 0, 0x8000},              {OP_SLL32, 3, 31, 0, 0x80000000},
      {OP_SLL16, 3, 16, 0, 0},                   {OP_SLL32, 3, 32, 0, 0},
      {OP_SLR16, 0x8000, 15, 0, 1},              {OP_SLR32, 0x80000000, 32, 0, 0},
      {OP_SAR16, 0x8000, 0xffff, 0, 0xffff},     {OP_SAR32, 0x80000000, 30, 0, 0xfffffffe},
      {OP_MIN16, 0xffff, 1, 0, 0xffff},          {OP_MIN32, 0xffffffff, 1, 0, 0xffffffff},
      {OP_MINU16, 0xffff, 1, 0, 1},              {OP_MINU32, 0xffffffff, 1, 0, 1},
      {OP_MAX16, 0xffff, 1, 0, 1},               {OP_MAX32, 0xffffffff, 1, 0, 1},
      {OP_MAXU16, 0xffff, 1, 0, 0xffff},         {OP_MAXU32, 0xffffffff, 1, 0, 0xffffffff},
      {OP_IMAC16, 2, 3, 5, 17},                  {OP_IMAC32, 2, 3, 5, 17},
      {OP_IDP16, 2, 3, 5, 11},                   {OP_IDP32, 2, 3, 5, 11},
      {OP_EQ16, 2, 2, 0, 1},                     {OP_EQ32, 0x10002, 2, 0, 0},
      {OP_NE16, 2, 2, 0, 0},                     {OP_NE32, 0x10002, 2, 0, 1},
      {OP_LT16, 0xffff, 0, 0, 1},                {OP_LT32, 0xffffffff, 0, 0, 1},
      {OP_LTU16, 0xffff, 0, 0, 0},               {OP_LTU32, 7, 7, 0, 0},
      {OP_LTE16, 7, 7, 0, 1},                    {OP_LTE32, 0, 0xffffffff, 0, 0},
      {OP_LTEU16, 0, 0xffff, 0, 1},              {OP_LTEU32, 7, 7, 0, 1},
      {OP_SELECT16, 2, 3, 8, 2},                 {OP_SELECT32, 2, 3, 0, 3},
      {OP_FEQH, 0x8000, 0, 0, 1},                {OP_FEQS, SINGLE_NAN, SINGLE_NAN, 0, 0},
      {OP_FNEH, HALF_NAN, HALF_NAN, 0, 1},       {OP_FNES, 0x80000000, 0, 0, 0},
      {OP_FLTH, 0xc000, 0xbc00, 0, 1},           {OP_FLTS, 0x80000000, 0, 0, 0},
      {OP_FLTEQH, HALF_NAN, 0, 0, 0},            {OP_FLTEQS, 0, 0x80000000, 0, 1},
      {OP_FNEGH, 0, 0, 0, 0x8000},               {OP_FABSS, 0xbf800000, 0, 0, 0x3f800000},
      {OP_LOW16, 0x10002, 0, 0, 2},              {OP_HIGH16, 0x10002, 0, 0, 1},
      {OP_SEXT32, 0x8000, 0, 0, 0xffff8000},     {OP_ZEXT32, 0x8000, 0, 0, 0x8000},
      {OP_MERGE32, 1, 2, 0, 0x10002},
  };
  // clang-format on
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    uint32_t got = isa_compute(rows[i].opcode, ROUND_NEAREST, rows[i].a, rows[i].b, rows[i].c);
    if (got != rows[i].want)
      fail_msg("%s gives %x, not %x", isa_ops[rows[i].opcode].mnemonic, got, rows[i].want);
  }
}

enum { MAX_ELEMENTS = 36, SPACE = 800 };

typedef struct Trial {
  Opcode opcode;
  Rounding rounding;
  ptrdiff_t starts[SLOT_S], strides[SLOT_S], count;
  uint32_t s;
} Trial;

// The runs start at one place, near one another or far apart.
static Trial sample_trial(Sampler *sampler, Opcode opcode) {
  static const int strides[] = {1, 1, 1, 1, 1, 0, 0, -1, 3}, spreads[] = {0, 2, 20, 90};
  Trial trial = {.opcode = opcode, .count = sample_below(sampler, MAX_ELEMENTS + 1)};
  trial.rounding = sample_below(sampler, 2) ? ROUND_NEAREST : (Rounding)sample_below(sampler, 4);
  trial.s = sample_value(sampler, isa_operand_type(opcode, SLOT_S));
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    ptrdiff_t words = isa_operand_words(opcode, (Slot)slot);
    int spread = slot == SLOT_D ? 0 : spreads[sample_below(sampler, 4)];
    trial.starts[slot] = SPACE / 2 + words * ((int)sample_below(sampler, 2U * spread + 1) - spread);
    trial.strides[slot] = words * strides[sample_below(sampler, sizeof strides / sizeof *strides)];
  }
  return trial;
}

static void run_one_by_one(const Trial *trial, uint16_t *memory) {
  const OpInfo *info = &isa_ops[trial->opcode];
  int d_words = type_words(info->destination), words = type_words(info->source);
  for (ptrdiff_t i = 0; i < trial->count; i++) {
    uint16_t *at[SLOT_S];
    for (int slot = SLOT_D; slot < SLOT_S; slot++)
      at[slot] = memory + trial->starts[slot] + i * trial->strides[slot];
    uint32_t c = info->form == FORM_ACCUMULATE ? element_load(at[SLOT_D], d_words) : trial->s;
    uint32_t a = element_load(at[SLOT_A], words), b = element_load(at[SLOT_B], words);
    element_store(at[SLOT_D], d_words, isa_compute(trial->opcode, trial->rounding, a, b, c));
  }
}

static void check_trial(const Trial *trial, const uint16_t *before) {
  uint16_t want[SPACE], got[SPACE];
  memcpy(want, before, sizeof want);
  run_one_by_one(trial, want);
  for (int portable = 0; portable < 2; portable++) {
    memcpy(got, before, sizeof got);
    Run runs[SLOT_S] = {0};
    for (int slot = SLOT_D; slot < SLOT_S; slot++)
      if (isa_has_slot(trial->opcode, (Slot)slot))
        runs[slot] = (Run){got + trial->starts[slot], trial->strides[slot]};
    ElementLoop *loop = isa_element_loop(trial->opcode, portable);
    loop(&(Elements){runs[SLOT_D], runs[SLOT_A], runs[SLOT_B], (size_t)trial->count, trial->s,
                     trial->rounding});
    if (memcmp(got, want, sizeof got) != 0)
      fail_msg("%s (portable %d) of %td elements at %td %td %td by %td %td %td",
               isa_ops[trial->opcode].mnemonic, portable, trial->count, trial->starts[0], trial->starts[1],
               trial->starts[2], trial->strides[0], trial->strides[1], trial->strides[2]);
  }
}

TEST(loops_mean_their_elements_in_order) {
  Sampler sampler = {6};
  uint16_t memory[SPACE];
  for (int opcode = 0; opcode < OPCODE_COUNT; opcode++) {
    if (isa_ops[opcode].form < FORM_UNARY) continue;
    ScalarType type = isa_ops[opcode].source;
    for (int i = 0; i < 3000; i++) {
      for (int at = 0; i % 20 == 0 && at < SPACE; at += type_words(type))
        element_store(memory + at, type_words(type), sample_value(&sampler, type));
      Trial trial = sample_trial(&sampler, (Opcode)opcode);
      check_trial(&trial, memory);
    }
  }
}

TEST(the_environment_can_force_the_portable_loops) {
  setenv("SCHEELITE_PORTABLE", "1", 1);
  assert_true(isa_element_loop(OP_FMACS, false) == isa_element_loop(OP_FMACS, true));
  unsetenv("SCHEELITE_PORTABLE");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(integers_wrap_and_comparisons_know_their_types),
      cmocka_unit_test(loops_mean_their_elements_in_order),
      cmocka_unit_test(the_environment_can_force_the_portable_loops),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
