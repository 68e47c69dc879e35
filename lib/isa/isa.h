// Instructions and their operands, decoded. docs/assembly.md gives their text and their meaning.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ScalarType { TYPE_I16, TYPE_U16, TYPE_F16, TYPE_I32, TYPE_U32, TYPE_F32 } ScalarType;

static inline int type_words(ScalarType type) {
  return type >= TYPE_I32 ? 2 : 1;
}
static inline bool type_is_float(ScalarType type) {
  return type == TYPE_F16 || type == TYPE_F32;
}
static inline bool type_is_signed(ScalarType type) {
  return type == TYPE_I16 || type == TYPE_I32;
}

// Tungsten's names: xp, u16, hp, i32, u32, sp.
const char *type_name(ScalarType type);
bool type_from_name(const char *name, ScalarType *type);

typedef enum Opcode {
#define ISA_OP(name, ...) OP_##name,
#include "isa/isa.def"
#undef ISA_OP
  OPCODE_COUNT
} Opcode;

// Forms from UNARY on work on elements, and only they take descriptor operands.
typedef enum Form {
  FORM_BARE,       // op
  FORM_COMMAND,    // op a
  FORM_COMMAND2,   // op a, b
  FORM_LINK,       // op d = a        d is a register or memory
  FORM_DESCRIBE,   // op T01 = [a], b
  FORM_UNARY,      // op d = a
  FORM_BINARY,     // op d = a, b
  FORM_COMPARE,    // op d = a, b     d may be a predicate
  FORM_ACCUMULATE, // op d = a, b     d is read too, so it is no queue or FIFO
  FORM_SCALED,     // op d = a, b, s
  FORM_SELECT,     // op d = a, b, s  s has 16 bits
} Form;

typedef enum CostClass {
  COST_CONTROL,
  COST_BRANCH,
  COST_MOVE16,
  COST_MOVE32,
  COST_INT16,
  COST_INT32,
  COST_IMUL16,
  COST_IMUL32,
  COST_IDIV16,
  COST_IDIV32,
  COST_FADD16,
  COST_FADD32,
  COST_FMUL16,
  COST_FMUL32,
  COST_FMAC16,
  COST_FMAC32,
  COST_FDIV16,
  COST_FDIV32,
  COST_CONVERT,
  COST_SCALE32, // of no opcode; see isa_cost
  COST_CLASS_COUNT
} CostClass;

typedef struct OpInfo {
  const char *mnemonic;
  Form form;
  ScalarType destination, source;
  CostClass cost;
  const char *meaning;
} OpInfo;

extern const OpInfo isa_ops[OPCODE_COUNT];

typedef enum OperandKind {
  OPERAND_NONE,
  OPERAND_REGISTER,   // R`number`, or the even pair D`number` where the type has two words
  OPERAND_IMMEDIATE,  // the bits of `value`, with zeros above the type's width
  OPERAND_MEMORY,     // [value]
  OPERAND_INDEXED,    // [value + R`number`], wrapping at 16 bits
  OPERAND_DESCRIPTOR, // T`number`: 0x00..0x0f as a, 0x10..0x1f as b, 0x20..0x2f as d
  OPERAND_PREDICATE,  // P`number`
} OperandKind;

typedef struct Operand {
  OperandKind kind;
  uint8_t number;
  uint32_t value;
} Operand;

typedef enum Slot { SLOT_D, SLOT_A, SLOT_B, SLOT_S, SLOT_COUNT } Slot;

// How many elements a vector instruction handles. A register's value is signed, and below 1 means none.
typedef enum CountKind { COUNT_SHORTEST, COUNT_IMMEDIATE, COUNT_REGISTER16, COUNT_REGISTER32 } CountKind;

enum { ISA_MAX_COUNT = 0xffff, ISA_MAX_WORDS = 12 };

typedef struct Instruction {
  Opcode opcode;
  bool guarded, negated; // `P0? op`, `!P0? op`
  uint8_t predicate;
  bool ends_task;               // whatever the guard says, unless a branch is taken
  Operand operands[SLOT_COUNT]; // s is a register or an immediate
  CountKind count_kind;
  uint32_t count; // the number, or the register
} Instruction;

ScalarType isa_operand_type(Opcode opcode, Slot slot);
static inline int isa_operand_words(Opcode opcode, Slot slot) {
  return type_words(isa_operand_type(opcode, slot));
}
// Where isa_compute's last operand comes from: d if the instruction accumulates, and otherwise s.
static inline Slot isa_last_source(Opcode opcode) {
  return isa_ops[opcode].form == FORM_ACCUMULATE ? SLOT_D : SLOT_S;
}
bool isa_has_slot(Opcode opcode, Slot slot);
// True for the target of a branch or of `bind`.
bool isa_is_code_address(Opcode opcode, Slot slot);
bool isa_is_vector(const Instruction *instruction);
// Its opcode's, except that an `fmuls` by a constant power of two only changes exponents.
CostClass isa_cost(const Instruction *instruction);
// True if the operand goes to the float adder, which takes a result as soon as it is made.
bool isa_is_addend(Opcode opcode, Slot slot);
// NULL, or why the machine has no such instruction.
const char *isa_validate(const Instruction *instruction);
// Both return the length in words, which is even. It does not depend on the value of an address: a memory
// operand, or an immediate of a branch or of `bind`. Decoding returns 0 for what is not an instruction.
size_t isa_encode(const Instruction *instruction, uint16_t words[ISA_MAX_WORDS]);
size_t isa_decode(const uint16_t *words, size_t available, Instruction *instruction);
