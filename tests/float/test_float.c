// Float instructions give the right bits one at a time, in the portable loops and in the host's vector loops.
// With an argument, that file's Berkeley TestFloat vectors are checked instead of seeded ones: each line has
// an operation, a rounding mode, the operands and the result.
#include "../isa/samples.h"
#include "exact.h"
#include "unit.h"

#include "isa/compute.h"
#include "isa/element.h"

#include <stdio.h>
#include <stdlib.h>

// Fifteen elements take every width of step.
enum { SAMPLES = 12000, ELEMENTS = 15 };

static void expect_bits(const char *path, Opcode opcode, Rounding rounding, const uint32_t operands[3],
                        uint32_t got, uint32_t want) {
  if (got != want)
    fail_msg("%s %s, rounding %d, of %x %x %x: got %x, want %x", path, isa_ops[opcode].mnemonic, rounding,
             operands[0], operands[1], operands[2], got, want);
}

static void check(Opcode opcode, Rounding rounding, uint32_t a, uint32_t b, uint32_t c, uint32_t want) {
  const uint32_t operands[] = {a, b, c};
  expect_bits("scalar", opcode, rounding, operands, isa_compute(opcode, rounding, a, b, c), want);
  int words = type_words(isa_ops[opcode].source), d_words = type_words(isa_ops[opcode].destination);
  for (int portable = 0; portable < 2; portable++) {
    uint16_t first[2 * ELEMENTS], second[2 * ELEMENTS], result[2 * ELEMENTS];
    for (ptrdiff_t i = 0; i < ELEMENTS; i++) {
      element_store(first + i * words, words, a);
      element_store(second + i * words, words, b);
      element_store(result + i * d_words, d_words, c);
    }
    ElementLoop *loop = isa_element_loop(opcode, portable);
    loop(&(Elements){{result, d_words}, {first, words}, {second, words}, ELEMENTS, c, rounding});
    for (ptrdiff_t i = 0; i < ELEMENTS; i++)
      expect_bits(portable ? "portable" : "vector", opcode, rounding, operands,
                  element_load(result + i * d_words, d_words), want);
  }
}

typedef struct Family {
  const Format *format;
  ScalarType type;
  uint32_t sign;
  Opcode add, subtract, multiply, divide, scale, scale_minus, accumulate, accumulate_minus;
} Family;

static const Family halves = {&half_format, TYPE_F16, HALF_SIGN, OP_FADDH, OP_FSUBH, OP_FMULH,
                              OP_FDIVH,     OP_FMACH, OP_FMSH,   OP_FDPH,  OP_FDMH};
static const Family singles = {&single_format, TYPE_F32, SINGLE_SIGN, OP_FADDS, OP_FSUBS, OP_FMULS,
                               OP_FDIVS,       OP_FMACS, OP_FMSS,     OP_FDPS,  OP_FDMS};

static void check_add(const Family *family, Rounding rounding, uint32_t a, uint32_t b, uint32_t want) {
  check(family->add, rounding, a, b, 0, want);
  check(family->subtract, rounding, a, b ^ family->sign, 0, want);
}

// a * b + c, in each instruction that can say it.
static void check_fused(const Family *family, Rounding rounding, const uint32_t abc[3], uint32_t want) {
  check(family->scale, rounding, abc[2], abc[0], abc[1], want);
  check(family->scale_minus, rounding, abc[2], abc[0], abc[1] ^ family->sign, want);
  check(family->accumulate, rounding, abc[0], abc[1], abc[2], want);
  check(family->accumulate_minus, rounding, abc[0], abc[1] ^ family->sign, abc[2], want);
}

static void check_arithmetic(const Family *family) {
  Sampler sampler = {1};
  Format format = *family->format;
  for (int i = 0; i < 4 * SAMPLES; i++) {
    Rounding rounding = (Rounding)(i % 4);
    uint32_t abc[3];
    for (int k = 0; k < 3; k++) abc[k] = sample_value(&sampler, family->type);
    uint32_t a = abc[0], b = abc[1];
    if (i % 5 == 0) abc[2] = exact_multiply(format, ROUND_ZERO, a, b) ^ family->sign;
    check_add(family, rounding, a, b, exact_add(format, rounding, a, b));
    check(family->multiply, rounding, a, b, 0, exact_multiply(format, rounding, a, b));
    check(family->divide, rounding, a, b, 0, exact_divide(format, rounding, a, b));
    check_fused(family, rounding, abc, exact_multiply_add(format, rounding, a, b, abc[2]));
  }
}

TEST(half_arithmetic_rounds_once) {
  check_arithmetic(&halves);
}

TEST(single_arithmetic_rounds_once) {
  check_arithmetic(&singles);
}

// Each product lies midway between two values, and the addend is too small for the next wider format to see.
TEST(a_tiny_addend_breaks_a_tie) {
  check_fused(&halves, ROUND_NEAREST, (uint32_t[]){0x6403, 0x3e00, 0x0001}, 0x6605);
  check_fused(&singles, ROUND_NEAREST, (uint32_t[]){0x3f800003, 0x3fc00000, 0x00000001}, 0x3fc00005);
  // (1 + 2^-23)(1 - 2^-23) 2^-150 falls just short of half a step above an odd subnormal.
  check_fused(&singles, ROUND_NEAREST, (uint32_t[]){0x1a000001, 0x19fffffe, 0x00400001}, 0x00400001);
}

TEST(conversions_to_floats_round_once) {
  static const Opcode from_integers[] = {OP_XP162FH, OP_UP162FH, OP_XP322FH, OP_UP322FH,
                                         OP_XP162FS, OP_UP162FS, OP_XP322FS, OP_UP322FS};
  Sampler sampler = {2};
  for (uint32_t half = 0; half <= UINT16_MAX; half++) {
    Rounding rounding = (Rounding)(half % 4);
    check(OP_FH2S, rounding, half, 0, 0, exact_convert(half_format, single_format, rounding, half));
    uint32_t single = sample_value(&sampler, TYPE_F32);
    check(OP_FS2H, rounding, single, 0, 0, exact_convert(single_format, half_format, rounding, single));
    Opcode opcode = from_integers[half / 4 % 8];
    ScalarType type = isa_ops[opcode].source;
    uint32_t bits = sample_value(&sampler, type);
    int64_t value = bits;
    if (type_is_signed(type)) value = type == TYPE_I16 ? (int16_t)bits : (int32_t)bits;
    Format format = isa_ops[opcode].destination == TYPE_F16 ? half_format : single_format;
    check(opcode, rounding, bits, 0, 0, exact_from_integer(format, rounding, value));
  }
}

TEST(conversions_to_integers_round_and_saturate) {
  static const struct {
    Opcode opcode;
    uint32_t from, to[4];
  } rows[] = {
      {OP_FS2XP16, 0x40200000, {2, 3, 2, 2}},                     // 2.5
      {OP_FS2XP16, 0xc0600000, {0xfffc, 0xfffd, 0xfffc, 0xfffd}}, // -3.5
      {OP_FS2XP16, 0x46ffff00, {0x7fff, 0x7fff, 0x7fff, 0x7fff}}, // 32767.5
      {OP_FS2UP16, 0xbf000000, {0, 0, 0, 0}},                     // -0.5
      {OP_FS2XP32, 0xff800000, {0x80000000, 0x80000000, 0x80000000, 0x80000000}},
      {OP_FS2UP32, 0x4f800000, {0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff}},
      {OP_FS2XP32, 0xffc00001, {0, 0, 0, 0}},
      {OP_FH2XP16, 0x7bff, {0x7fff, 0x7fff, 0x7fff, 0x7fff}},
      {OP_FH2UP16, 0x7bff, {65504, 65504, 65504, 65504}},
      {OP_FH2XP32, 0x8001, {0, 0, 0xffffffff, 0}},
      {OP_FH2UP32, 0x0001, {0, 1, 0, 0}},
  };
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    for (int rounding = 0; rounding < 4; rounding++)
      check(rows[i].opcode, (Rounding)rounding, rows[i].from, 0, 0, rows[i].to[rounding]);
}

TEST(a_nan_loses_and_negative_zero_is_less) {
  static const uint32_t rows[][4] = {{0x7c01, 0x4000, 0x4000, 0x4000},
                                     {0x8000, 0x0000, 0x8000, 0x0000},
                                     {0xfe01, 0x7c01, HALF_NAN, HALF_NAN},
                                     {0xc000, 0x3c00, 0xc000, 0x3c00}};
  for (size_t i = 0; i < 2 * sizeof rows / sizeof *rows; i++) {
    const uint32_t *row = rows[i / 2];
    uint32_t wide[4];
    for (int k = 0; k < 4; k++) wide[k] = exact_convert(half_format, single_format, ROUND_NEAREST, row[k]);
    check(OP_FMINH, ROUND_NEAREST, row[i % 2], row[1 - i % 2], 0, row[2]);
    check(OP_FMAXH, ROUND_NEAREST, row[i % 2], row[1 - i % 2], 0, row[3]);
    check(OP_FMINS, ROUND_NEAREST, wide[i % 2], wide[1 - i % 2], 0, wide[2]);
    check(OP_FMAXS, ROUND_NEAREST, wide[i % 2], wide[1 - i % 2], 0, wide[3]);
  }
}

TEST(only_a_move_keeps_the_bits_of_a_nan) {
  check(OP_MOV32, ROUND_NEAREST, 0xff800001, 0, 0, 0xff800001);
  check(OP_FNEGS, ROUND_NEAREST, 0x7f800001, 0, 0, SINGLE_NAN);
  check(OP_FABSH, ROUND_NEAREST, 0xfc01, 0, 0, HALF_NAN);
}

static Rounding rounding_named(const char *name) {
  static const char *const names[] = {"nearest", "up", "down", "zero"};
  int rounding = ROUND_NEAREST;
  while (rounding < ROUND_ZERO && strcmp(name, names[rounding]) != 0) rounding++;
  assert_string_equal(name, names[rounding]);
  return (Rounding)rounding;
}

static void check_vector(char *line) {
  char *rest = NULL;
  const char *operation = strtok_r(line, " ", &rest), *mode = strtok_r(NULL, " ", &rest);
  assert_non_null(mode);
  Rounding rounding = rounding_named(mode);
  uint32_t values[4] = {0}, want = 0;
  const char *word;
  for (int i = 0; i < 4 && (word = strtok_r(NULL, " \r\n", &rest)); i++)
    want = values[i] = (uint32_t)strtoul(word, NULL, 16);
  const Family *family = strstr(operation, "f16") ? &halves : &singles;
  want = exact_convert(*family->format, *family->format, rounding, want); // The file has many NaNs.
  if (strstr(operation, "_mulAdd"))
    check_fused(family, rounding, values, want);
  else if (strstr(operation, "_mul"))
    check(family->multiply, rounding, values[0], values[1], 0, want);
  else if (strstr(operation, "_add"))
    check_add(family, rounding, values[0], values[1], want);
  else if (strcmp(operation, "f32_to_f16") == 0)
    check(OP_FS2H, rounding, values[0], 0, 0, want);
  else
    fail_msg("unknown operation %s", operation);
}

static void every_vector_of_the_file_gives_the_right_bits(void **state) {
  FILE *file = fopen(*state, "r");
  assert_non_null(file);
  char line[256];
  int count = 0;
  for (; fgets(line, sizeof line, file); count++) check_vector(line);
  assert_int_equal(fclose(file), 0);
  assert_true(count > 0);
  bool has_vector_path = isa_element_loop(OP_FMACH, false) != isa_element_loop(OP_FMACH, true);
  print_message("%d vectors, on %s\n", count, has_vector_path ? "both paths" : "the portable path only");
}

int main(int argc, char **argv) {
  const struct CMUnitTest seeded[] = {
      cmocka_unit_test(half_arithmetic_rounds_once),
      cmocka_unit_test(single_arithmetic_rounds_once),
      cmocka_unit_test(a_tiny_addend_breaks_a_tie),
      cmocka_unit_test(conversions_to_floats_round_once),
      cmocka_unit_test(conversions_to_integers_round_and_saturate),
      cmocka_unit_test(a_nan_loses_and_negative_zero_is_less),
      cmocka_unit_test(only_a_move_keeps_the_bits_of_a_nan),
  };
  if (argc < 2) return cmocka_run_group_tests(seeded, NULL, NULL);
  const struct CMUnitTest from_file[] = {
      cmocka_unit_test_prestate(every_vector_of_the_file_gives_the_right_bits, argv[1])};
  return cmocka_run_group_tests(from_file, NULL, NULL);
}
