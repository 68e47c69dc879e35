// Seeded values and instructions for tests.
#include "samples.h"

#include "isa/machine.h"

uint32_t sample_bits(Sampler *sampler) {
  sampler->state = sampler->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)(sampler->state >> 32);
}

uint32_t sample_below(Sampler *sampler, uint32_t limit) {
  return (uint32_t)((uint64_t)sample_bits(sampler) * limit >> 32);
}

// Runs of ones and lone bits make ties and long carries likely.
static uint32_t sample_pattern(Sampler *sampler, int width) {
  uint32_t bit = 1U << sample_below(sampler, (uint32_t)width), mask = UINT32_MAX >> (32 - width);
  switch (sample_below(sampler, 7)) {
  case 0: return sample_below(sampler, 2);
  case 1: return bit | sample_below(sampler, 2);
  case 2: return bit - 1;
  case 3: return (0 - bit) & mask;
  default: return sample_bits(sampler) & mask;
  }
}

static uint32_t sample_float(Sampler *sampler, int exponent_bits, int fraction_bits) {
  uint32_t top = (1U << exponent_bits) - 1, exponent;
  switch (sample_below(sampler, 8)) {
  case 0: exponent = sample_below(sampler, 2); break;
  case 1: exponent = top - sample_below(sampler, 3); break;
  case 2:
  case 3: exponent = sample_below(sampler, top); break;
  default: exponent = top / 2 - 13 + sample_below(sampler, 27);
  }
  uint32_t sign = sample_below(sampler, 2);
  return (sign << exponent_bits | exponent) << fraction_bits | sample_pattern(sampler, fraction_bits);
}

uint32_t sample_value(Sampler *sampler, ScalarType type) {
  if (type == TYPE_F16) return sample_float(sampler, 5, 10);
  if (type == TYPE_F32) return sample_float(sampler, 8, 23);
  int width = 16 * type_words(type);
  if (sample_below(sampler, 4)) return sample_pattern(sampler, width);
  return (sample_below(sampler, 70) - 35) & UINT32_MAX >> (32 - width);
}

static Operand sample_operand(Sampler *sampler, Opcode opcode, Slot slot) {
  static const uint8_t banks[SLOT_COUNT] = {0x20, 0x00, 0x10};
  ScalarType type = isa_operand_type(opcode, slot);
  uint8_t number = (uint8_t)sample_below(sampler, REGISTER_COUNT);
  if (opcode == OP_LDT && slot == SLOT_D)
    return (Operand){OPERAND_DESCRIPTOR, (uint8_t)sample_below(sampler, DESCRIPTOR_REGISTERS), 0};
  switch (sample_below(sampler, 6)) {
  case 0: return (Operand){OPERAND_REGISTER, type_words(type) == 2 ? number & 14 : number, 0};
  case 1:
    return (Operand){OPERAND_IMMEDIATE, 0,
                     sample_value(sampler, type_words(type) == 2 ? TYPE_U32 : TYPE_U16)};
  case 2: return (Operand){OPERAND_MEMORY, 0, sample_value(sampler, TYPE_U16)};
  case 3: return (Operand){OPERAND_INDEXED, number, sample_value(sampler, TYPE_U16)};
  case 4: return (Operand){OPERAND_DESCRIPTOR, (uint8_t)(banks[slot] + number), 0};
  default: return (Operand){OPERAND_PREDICATE, number % PREDICATE_COUNT, 0};
  }
}

Instruction sample_instruction(Sampler *sampler, Opcode opcode) {
  Instruction instruction = {.opcode = opcode, .ends_task = sample_below(sampler, 2)};
  if (sample_below(sampler, 2)) {
    instruction.guarded = true;
    instruction.negated = sample_below(sampler, 2);
    instruction.predicate = (uint8_t)sample_below(sampler, PREDICATE_COUNT);
  }
  do {
    for (int slot = SLOT_D; slot < SLOT_COUNT; slot++)
      if (isa_has_slot(opcode, (Slot)slot))
        instruction.operands[slot] = sample_operand(sampler, opcode, (Slot)slot);
  } while (isa_validate(&instruction));
  if (isa_is_vector(&instruction)) instruction.count_kind = (CountKind)sample_below(sampler, 4);
  if (instruction.count_kind == COUNT_IMMEDIATE) instruction.count = sample_value(sampler, TYPE_U16);
  if (instruction.count_kind == COUNT_REGISTER16) instruction.count = sample_below(sampler, REGISTER_COUNT);
  if (instruction.count_kind == COUNT_REGISTER32)
    instruction.count = sample_below(sampler, REGISTER_COUNT) & 14;
  return instruction;
}
