// Instructions as words of memory.
//
// An instruction is two words, and then *extension words* for the addresses and the immediates that do not
// fit in them. Each of the operands d, a and b has a *field* of 5 bits and a *mode*, which says how to read
// the field. In `add16 R1 = [0x100], 3`, d is register 1, a is memory with its address in an extension word,
// and b is the short immediate 3. With a word of padding, that makes four words.
//
// Each instruction has exactly one encoding, and bits that it does not use are zeros. So the decoder need not
// look for stray bits: it encodes what it has read, and accepts the words only if they come out the same.
//
//             15       14-12      11-8       7-0
//   word 0  | end    | guard    | last, 3-0 | opcode |      guard: 0 none, 1 + n for Pn, 5 + n for !Pn
//             15       14-10      9-5        4-0
//   word 1  | last 4 | b        | a         | d      |
//
// The 5 bits of `last` are the field of s in an instruction that has one, and otherwise the modes:
//
//   | b 4-3 | a 2-1 | d 0 |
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
#include "isa/bit_field.h"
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

// Word 0, word 1, word 0 of a prefix, and the modes.
static const BitField OPCODE = {0, 8}, LAST_LOW = {8, 4}, GUARD = {12, 3}, ENDS_TASK = {15, 1};
static const BitField FIELDS[SLOT_S] = {{0, FIELD_BITS}, {5, FIELD_BITS}, {10, FIELD_BITS}};
static const BitField LAST_HIGH = {15, 1};
static const BitField PREFIX_MODES = {8, 5}, PREFIX_COUNT_KIND = {13, 2};
static const BitField MODES[SLOT_S] = {{0, 1}, {1, 2}, {3, 2}};

static const unsigned descriptor_banks[SLOT_S] = {0x20, 0x00, 0x10};

// An operand taken apart.
typedef struct Packed {
  Mode mode;
  unsigned field;
  int extension_words;
} Packed;

static Packed pack_immediate(Opcode opcode, Slot slot, uint32_t bits) {
  int words = isa_operand_words(opcode, slot);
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
    modes |= bits_make(MODES[slot], packed[slot].mode);
    fields |= bits_make(FIELDS[slot], packed[slot].field);
  }

  size_t length = 0;
  bool has_scalar = isa_has_slot(instruction->opcode, SLOT_S);
  bool counted = instruction->count_kind != COUNT_SHORTEST;
  if (counted || (has_scalar && modes)) {
    words[length++] = (uint16_t)(PREFIX_OPCODE | bits_make(PREFIX_MODES, has_scalar ? modes : 0) |
                                 bits_make(PREFIX_COUNT_KIND, instruction->count_kind));
    words[length++] = counted ? (uint16_t)instruction->count : 0;
  }
  unsigned last = has_scalar ? packed[SLOT_S].field : modes;
  words[length++] =
      (uint16_t)(bits_make(OPCODE, instruction->opcode) | bits_make(LAST_LOW, last) |
                 bits_make(GUARD, guard_bits(instruction)) | bits_make(ENDS_TASK, instruction->ends_task));
  words[length++] = (uint16_t)(fields | bits_make(LAST_HIGH, last >> LAST_LOW.width));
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
  int words = isa_operand_words(opcode, slot);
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
  if (bits_get(OPCODE, next[0]) == PREFIX_OPCODE) {
    modes = bits_get(PREFIX_MODES, next[0]);
    instruction->count_kind = (CountKind)bits_get(PREFIX_COUNT_KIND, next[0]);
    instruction->count = next[1];
    next += 2;
  }
  unsigned first = take(&next, 1), fields = take(&next, 1);
  if (bits_get(OPCODE, first) >= OPCODE_COUNT) return false;
  Opcode opcode = instruction->opcode = (Opcode)bits_get(OPCODE, first);
  unsigned guard = bits_get(GUARD, first);
  unsigned last = bits_get(LAST_HIGH, fields) << LAST_LOW.width | bits_get(LAST_LOW, first);
  instruction->ends_task = bits_get(ENDS_TASK, first);
  instruction->guarded = guard != 0;
  instruction->negated = guard >= GUARD_NEGATED;
  instruction->predicate = guard ? (guard - 1) % GUARD_NEGATED : 0;

  bool has_scalar = isa_has_slot(opcode, SLOT_S);
  if (!has_scalar) modes = last;
  for (int slot = SLOT_D; slot < SLOT_S; slot++) {
    if (!isa_has_slot(opcode, (Slot)slot)) continue;
    Mode mode = (Mode)bits_get(MODES[slot], modes);
    uint8_t field = (uint8_t)bits_get(FIELDS[slot], fields);
    instruction->operands[slot] = unpack(opcode, (Slot)slot, mode, field, &next);
  }
  if (has_scalar)
    instruction->operands[SLOT_S] = unpack_scalar(isa_operand_words(opcode, SLOT_S), (uint8_t)last, &next);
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
