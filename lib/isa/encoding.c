// Instructions as words of memory. Each has exactly one encoding, and bits that it does not use are zeros.
//
//             15       14-12      11-8       7-0
//   word 0  | end    | guard    | last, 3-0 | opcode |      guard: 0 none, 1 + n for Pn, 5 + n for !Pn
//             15       14-10      9-5        4-0
//   word 1  | last 4 | b        | a         | d      |
//
// The 5-bit field `last` is s in an instruction that has one, and otherwise the modes: | b 4-3 | a 2-1 | d 0
// |.
//
//   mode         the operand's field                                   extension words
//   0 register   0-15 a register; 16-31 a descriptor of its bank
//   1 memory     0-15 the index register; 16 no index                  the address
//                17-19 P0 to P2 instead of memory
//   2 short      an immediate from -16 to 15, filled with its sign
//   3 long       0                                                     the immediate, low word first
//
//   s            0-15 a register; 16 a long immediate; 17-31 an immediate from -7 to 7
//   d of `ldt`   with its mode bit above it, the descriptor register
//
// Extension words follow in the order d, a, b, s, padded to an even number. A code address is always long.
// A prefix comes first if there is a count, or if an instruction with s has a mode that is not 0:
//
//             15   14-13        12-8                  7-0
//   word 0  | 0  | count kind | modes, if there is s | 0xff |
//   word 1  | the count, or its register                    |
#include "isa/isa.h"

#include <string.h>

typedef enum Mode { MODE_REGISTER, MODE_MEMORY, MODE_SHORT, MODE_LONG } Mode;

enum {
  PREFIX_OPCODE = 0xff,
  FIELD_BITS = 5,
  FIELD_MASK = 31,
  FIELD_DESCRIPTOR = 16,
  FIELD_NO_INDEX = 16,
  FIELD_PREDICATE = 17,
  SHORT_LIMIT = 16,
  SCALAR_LONG = 16,
  SCALAR_ZERO = 24,
  SCALAR_LIMIT = 7,
  GUARD_NEGATED = 4,
};

_Static_assert((int)OPCODE_COUNT <= (int)PREFIX_OPCODE, "an opcode has 8 bits");

static const unsigned mode_shifts[SLOT_S] = {0, 1, 3}, mode_masks[SLOT_S] = {1, 3, 3};
static const unsigned descriptor_banks[SLOT_S] = {0x20, 0x00, 0x10};

// An operand taken apart.
typedef struct Packed {
  Mode mode;
  unsigned field;
  int extension_words;
} Packed;

static int slot_words(Opcode opcode, Slot slot) {
  return type_words(isa_operand_type(opcode, slot));
}

static Packed pack_immediate(Opcode opcode, Slot slot, uint32_t bits) {
  int words = slot_words(opcode, slot);
  int32_t value = words == 1 ? (int16_t)bits : (int32_t)bits;
  if (slot == SLOT_S) {
    if (value < -SCALAR_LIMIT || value > SCALAR_LIMIT) return (Packed){MODE_LONG, SCALAR_LONG, words};
    return (Packed){MODE_SHORT, (unsigned)(SCALAR_ZERO + value), 0};
  }
  if (value < -SHORT_LIMIT || value >= SHORT_LIMIT || isa_is_code_address(opcode, slot))
    return (Packed){MODE_LONG, 0, words};
  return (Packed){MODE_SHORT, bits & FIELD_MASK, 0};
}

static Packed pack(Opcode opcode, Slot slot, Operand operand) {
  switch (operand.kind) {
  case OPERAND_REGISTER: return (Packed){MODE_REGISTER, operand.number, 0};
  case OPERAND_IMMEDIATE: return pack_immediate(opcode, slot, operand.value);
  case OPERAND_MEMORY: return (Packed){MODE_MEMORY, FIELD_NO_INDEX, 1};
  case OPERAND_INDEXED: return (Packed){MODE_MEMORY, operand.number, 1};
  case OPERAND_PREDICATE: return (Packed){MODE_MEMORY, FIELD_PREDICATE + operand.number, 0};
  case OPERAND_DESCRIPTOR:
    if (opcode == OP_LDT)
      return (Packed){(Mode)(operand.number >> FIELD_BITS), operand.number & FIELD_MASK, 0};
    return (Packed){MODE_REGISTER, FIELD_DESCRIPTOR + operand.number % 16U, 0};
  default: return (Packed){0};
  }
}

static unsigned guard_bits(const Instruction *instruction) {
  if (!instruction->guarded) return 0;
  return 1U + instruction->predicate + (instruction->negated ? GUARD_NEGATED : 0U);
}

size_t isa_encode(const Instruction *instruction, uint16_t words[ISA_MAX_WORDS]) {
  Packed packed[SLOT_COUNT];
  for (int slot = SLOT_D; slot < SLOT_COUNT; slot++)
    packed[slot] = pack(instruction->opcode, (Slot)slot, instruction->operands[slot]);
  unsigned modes = 0, fields = 0;
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    modes |= (unsigned)packed[slot].mode << mode_shifts[slot];
    fields |= packed[slot].field << (FIELD_BITS * slot);
  }

  size_t length = 0;
  bool has_scalar = isa_has_slot(instruction->opcode, SLOT_S);
  bool counted = instruction->count_kind != COUNT_SHORTEST;
  if (counted || (has_scalar && modes)) {
    unsigned kind = instruction->count_kind;
    words[length++] = (uint16_t)(PREFIX_OPCODE | (has_scalar ? modes : 0) << 8 | kind << 13);
    words[length++] = counted ? (uint16_t)instruction->count : 0;
  }
  unsigned last = has_scalar ? packed[SLOT_S].field : modes, end = instruction->ends_task;
  words[length++] =
      (uint16_t)(instruction->opcode | (last & 15) << 8 | guard_bits(instruction) << 12 | end << 15);
  words[length++] = (uint16_t)(fields | last >> 4 << 15);
  for (int slot = SLOT_D; slot < SLOT_COUNT; slot++)
    for (int word = 0; word < packed[slot].extension_words; word++)
      words[length++] = (uint16_t)(instruction->operands[slot].value >> (16 * word));
  if (length % 2) words[length++] = 0;
  return length;
}

static Operand immediate(uint32_t bits, int words) {
  return (Operand){.kind = OPERAND_IMMEDIATE, .value = words == 1 ? bits & UINT16_MAX : bits};
}

static uint32_t take(const uint16_t **next, int words) {
  const uint16_t *at = *next;
  *next += words;
  return words == 1 ? at[0] : at[0] | (uint32_t)at[1] << 16;
}

static Operand unpack_scalar(int words, uint8_t field, const uint16_t **next) {
  if (field < SCALAR_LONG) return (Operand){OPERAND_REGISTER, field, 0};
  return immediate(field == SCALAR_LONG ? take(next, words) : (uint32_t)(field - SCALAR_ZERO), words);
}

static Operand unpack(Opcode opcode, Slot slot, Mode mode, uint8_t field, const uint16_t **next) {
  int words = slot_words(opcode, slot);
  if (opcode == OP_LDT && slot == SLOT_D)
    return (Operand){OPERAND_DESCRIPTOR, (uint8_t)(mode << FIELD_BITS | field), 0};
  switch (mode) {
  case MODE_REGISTER:
    if (field < FIELD_DESCRIPTOR) return (Operand){OPERAND_REGISTER, field, 0};
    return (Operand){OPERAND_DESCRIPTOR, (uint8_t)(descriptor_banks[slot] + field - FIELD_DESCRIPTOR), 0};
  case MODE_MEMORY:
    if (field >= FIELD_PREDICATE) return (Operand){OPERAND_PREDICATE, (uint8_t)(field - FIELD_PREDICATE), 0};
    if (field == FIELD_NO_INDEX) return (Operand){OPERAND_MEMORY, 0, take(next, 1)};
    return (Operand){OPERAND_INDEXED, field, take(next, 1)};
  case MODE_SHORT: return immediate((uint32_t)((field ^ SHORT_LIMIT) - SHORT_LIMIT), words);
  default: return immediate(take(next, words), words);
  }
}

// Reads the fields without judging them. False for an unknown opcode.
static bool unpack_instruction(const uint16_t *next, Instruction *instruction) {
  unsigned modes = 0;
  if ((next[0] & 0xff) == PREFIX_OPCODE) {
    modes = next[0] >> 8 & FIELD_MASK;
    instruction->count_kind = (CountKind)(next[0] >> 13 & 3);
    instruction->count = next[1];
    next += 2;
  }
  unsigned first = take(&next, 1), fields = take(&next, 1);
  if ((first & 0xff) >= OPCODE_COUNT) return false;
  Opcode opcode = instruction->opcode = (Opcode)(first & 0xff);
  unsigned guard = first >> 12 & 7, last = (first >> 8 & 15) | fields >> 15 << 4;
  instruction->ends_task = first >> 15;
  instruction->guarded = guard != 0;
  instruction->negated = guard >= GUARD_NEGATED;
  instruction->predicate = guard ? (guard - 1) % GUARD_NEGATED : 0;

  bool has_scalar = isa_has_slot(opcode, SLOT_S);
  if (!has_scalar) modes = last;
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    if (!isa_has_slot(opcode, (Slot)slot)) continue;
    Mode mode = (Mode)(modes >> mode_shifts[slot] & mode_masks[slot]);
    uint8_t field = fields >> (FIELD_BITS * slot) & FIELD_MASK;
    instruction->operands[slot] = unpack(opcode, (Slot)slot, mode, field, &next);
  }
  if (has_scalar)
    instruction->operands[SLOT_S] = unpack_scalar(slot_words(opcode, SLOT_S), (uint8_t)last, &next);
  return true;
}

size_t isa_decode(const uint16_t *words, size_t available, Instruction *instruction) {
  *instruction = (Instruction){0};
  if (available == 0) return 0;
  uint16_t padded[ISA_MAX_WORDS] = {0}, canonical[ISA_MAX_WORDS];
  memcpy(padded, words, (available < ISA_MAX_WORDS ? available : ISA_MAX_WORDS) * sizeof *words);
  if (!unpack_instruction(padded, instruction) || isa_validate(instruction)) return 0;
  size_t length = isa_encode(instruction, canonical);
  return length <= available && memcmp(padded, canonical, length * sizeof *words) == 0 ? length : 0;
}
