// Every instruction and descriptor has exactly one encoding.
#include "samples.h"
#include "unit.h"

#include "isa/descriptor.h"

#include <string.h>

static void assert_same(const Instruction *a, const Instruction *b) {
  assert_int_equal(a->opcode, b->opcode);
  assert_true(a->guarded == b->guarded && a->negated == b->negated && a->predicate == b->predicate);
  assert_true(a->ends_task == b->ends_task && a->count_kind == b->count_kind && a->count == b->count);
  for (int slot = 0; slot < SLOT_COUNT; slot++) {
    Operand x = a->operands[slot], y = b->operands[slot];
    assert_true(x.kind == y.kind && x.number == y.number && x.value == y.value);
  }
}

TEST(decoding_undoes_encoding) {
  Sampler sampler = {3};
  for (int i = 0; i < 1000 * OPCODE_COUNT; i++) {
    Instruction instruction = sample_instruction(&sampler, (Opcode)(i % OPCODE_COUNT)), decoded;
    uint16_t words[ISA_MAX_WORDS];
    size_t length = isa_encode(&instruction, words);
    assert_int_equal(length % 2, 0);
    assert_int_equal(isa_decode(words, length - 1, &decoded), 0);
    assert_int_equal(isa_decode(words, length, &decoded), length);
    assert_same(&instruction, &decoded);
  }
}

TEST(no_bit_of_an_instruction_is_ignored) {
  Sampler sampler = {4};
  for (int i = 0; i < 20 * OPCODE_COUNT; i++) {
    Instruction instruction = sample_instruction(&sampler, (Opcode)(i % OPCODE_COUNT)), decoded;
    uint16_t words[ISA_MAX_WORDS] = {0}, again[ISA_MAX_WORDS];
    size_t bits = 16 * isa_encode(&instruction, words);
    for (size_t bit = 0; bit < bits; bit++) {
      words[bit / 16] ^= 1U << bit % 16;
      size_t length = isa_decode(words, ISA_MAX_WORDS, &decoded);
      if (length) {
        assert_int_equal(isa_encode(&decoded, again), length);
        assert_memory_equal(words, again, length * sizeof *words);
      }
      words[bit / 16] ^= 1U << bit % 16;
    }
  }
}

#define REGISTER(n)                                                                                          \
  { OPERAND_REGISTER, n, 0 }
#define IMMEDIATE(bits)                                                                                      \
  { OPERAND_IMMEDIATE, 0, bits }
#define MEMORY(address)                                                                                      \
  { OPERAND_MEMORY, 0, address }
#define DESCRIPTOR(n)                                                                                        \
  { OPERAND_DESCRIPTOR, n, 0 }
#define PREDICATE(n)                                                                                         \
  { OPERAND_PREDICATE, n, 0 }

// Images hold these words, so they may change only with the format's version.
TEST(the_words_are_as_drawn) {
  static const struct {
    Instruction instruction;
    size_t length;
    uint16_t words[ISA_MAX_WORDS];
  } rows[] = {
      {{OP_FMACH, .ends_task = true,
        .operands = {DESCRIPTOR(0x23), DESCRIPTOR(1), DESCRIPTOR(0x12), REGISTER(2)}},
       2,
       {0x8257, 0x4a33}},
      {{OP_ADD16, .operands = {REGISTER(1), REGISTER(2), IMMEDIATE(0xfff0)}}, 2, {0x0017, 0xc041}},
      {{OP_ADD16, .operands = {REGISTER(1), REGISTER(2), IMMEDIATE(16)}}, 4, {0x0817, 0x8041, 16, 0}},
      {{OP_JMP, true, true, 2, .operands = {[SLOT_A] = IMMEDIATE(0)}}, 4, {0x7602, 0, 0, 0}},
      {{OP_FMACS, .operands = {MEMORY(6), IMMEDIATE(0x10002), IMMEDIATE(0x30004), IMMEDIATE(0x50006)}},
       12,
       {0x1fff, 0, 0x0067, 0x8010, 6, 2, 1, 4, 3, 6, 5, 0}},
  };
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    uint16_t words[ISA_MAX_WORDS] = {0};
    assert_int_equal(isa_encode(&rows[i].instruction, words), rows[i].length);
    assert_memory_equal(words, rows[i].words, sizeof words);
  }
}

TEST(operands_that_the_machine_lacks_are_named) {
  static const struct {
    Instruction instruction;
    const char *phrase;
  } rows[] = {
      {{OP_MOV32, .operands = {REGISTER(1), REGISTER(2)}}, "even"},
      {{OP_MOV16, .operands = {REGISTER(16), REGISTER(2)}}, "no such register"},
      {{OP_MOV16, .operands = {IMMEDIATE(1), REGISTER(2)}}, "cannot be an immediate"},
      {{OP_MOV16, .operands = {REGISTER(1), IMMEDIATE(0x10000)}}, "does not fit"},
      {{OP_MOV16, .operands = {REGISTER(1), DESCRIPTOR(0x10)}}, "T00 to T0f"},
      {{OP_MOV16, .operands = {REGISTER(1)}}, "missing"},
      {{OP_NOP, .operands = {REGISTER(1)}}, "too many"},
      {{OP_JMP, .operands = {[SLOT_A] = DESCRIPTOR(0)}}, "no descriptor"},
      {{OP_EQ16, .operands = {PREDICATE(0), DESCRIPTOR(0), REGISTER(0)}}, "scalar comparison"},
      {{OP_LDT, .operands = {DESCRIPTOR(0), REGISTER(0), IMMEDIATE(0)}}, "from memory"},
      {{OP_IMAC16, .operands = {REGISTER(0), REGISTER(0), REGISTER(0), MEMORY(0)}}, "last operand"},
      {{OP_MOV16, .operands = {REGISTER(0), REGISTER(0)}, .count_kind = COUNT_IMMEDIATE}, "takes a count"},
  };
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    const char *problem = isa_validate(&rows[i].instruction);
    assert_non_null(problem);
    assert_non_null(strstr(problem, rows[i].phrase));
  }
}

TEST(a_descriptor_has_one_encoding) {
  Sampler sampler = {5};
  unsigned kinds = 0;
  for (int i = 0; i < 400000; i++) {
    uint16_t words[DESCRIPTOR_WORDS], again[DESCRIPTOR_WORDS];
    for (int k = 0; k < DESCRIPTOR_WORDS; k++) words[k] = (uint16_t)sample_value(&sampler, TYPE_U16);
    Descriptor descriptor;
    if (!descriptor_decode(words, &descriptor)) continue;
    kinds |= 1U << descriptor.kind;
    descriptor_encode(&descriptor, again);
    assert_memory_equal(words, again, sizeof words);
  }
  assert_int_equal(kinds, 0x7e);

  uint16_t words[DESCRIPTOR_WORDS];
  Descriptor send = {DESCRIPTOR_SEND,   .length = 4,         .queue = 5, .packing = PACK_WHOLE,
                     .microthread = 12, .done = DONE_ARRIVE, .task = 31};
  descriptor_encode(&send, words);
  assert_memory_equal(words, ((uint16_t[]){0x0025, 4, 0, 0x7fd6}), sizeof words);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(decoding_undoes_encoding),
      cmocka_unit_test(no_bit_of_an_instruction_is_ignored),
      cmocka_unit_test(the_words_are_as_drawn),
      cmocka_unit_test(operands_that_the_machine_lacks_are_named),
      cmocka_unit_test(a_descriptor_has_one_encoding),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
