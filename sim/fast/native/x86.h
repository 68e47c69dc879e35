// Writes the few x86-64 instructions that the engine's native code needs. The encodings are those of Intel's
// Software Developer's Manual, volume 2, chapter 2.
//
// Code has two *sections*. What is seldom run goes in the cold one, which is laid after the hot one.
#pragma once

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

// A vector register goes by the same numbers.
typedef enum Register {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15
} Register;

// A register, or the memory at base + index * 2^scale + offset. RSP is no index.
typedef struct Rm {
  bool is_register;
  uint8_t base, index, scale;
  int32_t offset;
} Rm;

static inline Rm rm_register(int number) {
  return (Rm){true, (uint8_t)number, RSP, 0, 0};
}

static inline Rm rm_at(Register base, int64_t offset) {
  return (Rm){false, base, RSP, 0, (int32_t)offset};
}

static inline Rm rm_element(Register base, Register index, int bytes, int64_t offset) {
  return (Rm){false, base, index, (uint8_t)__builtin_ctz((unsigned)bytes), (int32_t)offset};
}

// An instruction is its one or two bytes of opcode, and has 32 bits unless it has one of the first two flags.
// Each sets a register from an Rm, unless its comment says otherwise.
enum {
  X_16 = 1 << 16,
  X_64 = 1 << 17,
  X_ADD = 0x03,
  X_OR = 0x0b,
  X_SBB = 0x1b,
  X_AND = 0x23,
  X_SUB = 0x2b,
  X_XOR = 0x33,
  X_CMP = 0x3b,
  X_TO_RM = -2, // added to one of the seven above, this swaps the two operands
  X_TEST = 0x85,
  X_STORE8 = 0x88, // these two set the Rm
  X_STORE = 0x89,
  X_LOAD = 0x8b,
  X_LEA = 0x8d,
  X_CMOV = 0x0f40, // with a Condition added, as is the next
  X_SET = 0x0f90,  // sets the Rm's low byte
  X_IMUL = 0x0faf,
  X_LOAD_U8 = 0x0fb6,
  X_LOAD_U16 = 0x0fb7,
  X_LOAD_I16 = 0x0fbf,
};

// Instructions on one float: the prefix's number, the opcode map and the opcode.
enum {
  V_LOAD = 0x1016e,  // from memory or a plain register
  V_STORE = 0x1017e, // likewise, to one
  V_COPY = 0x00128,
  V_ADD = 0x20158,
  V_MUL = 0x20159,
  V_SUB = 0x2015c,
  V_DIV = 0x2015e,
  V_COMPARE = 0x201c2, // its byte is a Comparison; it gives all ones or zeros
  V_MUL_ADD = 0x102b9, // adds the product of its sources to its register
  V_MUL_SUB = 0x102bd,
  V_BLEND = 0x1034a, // takes the Rm where the register in its byte's high half has its sign set
};

typedef enum Comparison { V_EQUAL, V_LESS, V_LESS_OR_EQUAL, V_UNORDERED, V_NOT_EQUAL } Comparison;
typedef enum ShiftKind { SHIFT_LEFT = 4, SHIFT_RIGHT, SHIFT_SIGNED = 7 } ShiftKind;

typedef enum Condition {
  IF_BELOW = 2,
  IF_NOT_BELOW,
  IF_EQUAL,
  IF_NOT_EQUAL,
  IF_NOT_ABOVE,
  IF_ABOVE,
  IF_LESS = 12,
  IF_NOT_LESS,
  IF_NOT_GREATER,
  IF_GREATER,
  ALWAYS,
} Condition;

typedef uint32_t CodeLabel;

typedef struct CodeSpot {
  bool is_cold;
  uint32_t offset;
} CodeSpot;

typedef struct Jump {
  CodeSpot end;
  CodeLabel to;
} Jump;

typedef struct Code {
  Arena *arena;
  Text sections[2];
  bool is_cold; // what is written now
  VEC(CodeSpot) labels;
  VEC(Jump) jumps;
} Code;

Code code_new(Arena *arena);
// The first of some labels that follow one another. Each must be placed once, if anything jumps to it.
CodeLabel code_labels(Code *code, size_t count);
void code_put_label(Code *code, CodeLabel label);
static inline size_t code_length(const Code *code) {
  return code->sections[0].length + code->sections[1].length;
}
size_t code_offset(const Code *code, CodeLabel label);
// Copies it to where it will run.
void code_link(const Code *code, uint8_t *to);

void x86(Code *code, int instruction, int reg, Rm rm);
// One of the seven from X_ADD to X_CMP, on an Rm and a number. With X_16, that has at most 7 bits.
void x86_with(Code *code, int instruction, Rm rm, int32_t number);
void x86_set(Code *code, Register reg, uint64_t number);
// A ShiftKind, which may have X_64.
void x86_shift(Code *code, int kind, Register reg, uint8_t bits);
void x86_push(Code *code, Register reg);
void x86_pop(Code *code, Register reg);
// `source` is the first of two, and otherwise 0.
void x86_vector(Code *code, int instruction, int reg, int source, Rm rm);
void x86_byte(Code *code, int byte);

void x86_jump(Code *code, Condition condition, CodeLabel to);
void x86_jump_to(Code *code, Register reg);
void x86_call(Code *code, CodeLabel to);
// By the host's convention. It uses RAX.
void x86_call_c(Code *code, uintptr_t function);
void x86_return(Code *code);
