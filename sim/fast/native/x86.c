// Encodes instructions, and resolves jumps.
#include "fast/native/x86.h"

#include <string.h>

Code code_new(Arena *arena) {
  return (Code){.arena = arena, .sections = {{.arena = arena}, {.arena = arena}}};
}

static CodeSpot here(const Code *code) {
  return (CodeSpot){code->is_cold, (uint32_t)code->sections[code->is_cold].length};
}

CodeLabel code_labels(Code *code, size_t count) {
  for (size_t i = 0; i < count; i++) VEC_PUSH(code->arena, code->labels, (CodeSpot){0});
  return (CodeLabel)(code->labels.count - count);
}

void code_put_label(Code *code, CodeLabel label) {
  code->labels.items[label] = here(code);
}

static size_t offset_of(const Code *code, CodeSpot spot) {
  return (spot.is_cold ? code->sections[0].length : 0) + spot.offset;
}

size_t code_offset(const Code *code, CodeLabel label) {
  return offset_of(code, code->labels.items[label]);
}

void code_link(const Code *code, uint8_t *to) {
  memcpy(to, code->sections[0].chars, code->sections[0].length);
  memcpy(to + code->sections[0].length, code->sections[1].chars, code->sections[1].length);
  VEC_EACH (jump, code->jumps) {
    size_t end = offset_of(code, jump->end);
    uint32_t distance = (uint32_t)(code_offset(code, jump->to) - end);
    memcpy(to + end - sizeof distance, &distance, sizeof distance);
  }
}

// ---- Instructions

static void put(Code *code, uint64_t number, size_t bytes) {
  text_add_bytes(&code->sections[code->is_cold], &number, bytes);
}

void x86_byte(Code *code, int byte) {
  put(code, (uint64_t)byte, 1);
}

static bool is_small(int32_t number) {
  return number == (int8_t)number;
}

// The fourth bits of the three registers' numbers, which go in a prefix.
static int high_bits(int reg, Rm rm) {
  return (reg >> 3) << 2 | (rm.index >> 3) << 1 | rm.base >> 3;
}

// Memory always gets an offset, and the byte for an index if it has one or its base's number means that.
static void put_operands(Code *code, int reg, Rm rm) {
  bool has_index_byte = !rm.is_register && (rm.index != RSP || rm.base % 8 == RSP);
  int mode = rm.is_register ? 3 : is_small(rm.offset) ? 1 : 2;
  x86_byte(code, mode << 6 | reg % 8 << 3 | (has_index_byte ? RSP : rm.base % 8));
  if (has_index_byte) x86_byte(code, rm.scale << 6 | rm.index % 8 << 3 | rm.base % 8);
  if (!rm.is_register) put(code, (uint32_t)rm.offset, is_small(rm.offset) ? 1 : 4);
}

static void put_opcode(Code *code, int instruction, int high) {
  enum { OPERAND_SIZE = 0x66, REX = 0x40, REX_64 = 8 };
  if (instruction & X_16) x86_byte(code, OPERAND_SIZE);
  if (instruction & X_64 || high) x86_byte(code, REX | (instruction & X_64 ? REX_64 : 0) | high);
  if (instruction >> 8 & UINT8_MAX) x86_byte(code, instruction >> 8);
  x86_byte(code, instruction);
}

void x86(Code *code, int instruction, int reg, Rm rm) {
  put_opcode(code, instruction, high_bits(reg, rm));
  put_operands(code, reg, rm);
}

void x86_with(Code *code, int instruction, Rm rm, int32_t number) {
  enum { WITH_BYTE = 0x83, WITH_NUMBER = 0x81 };
  x86(code, (instruction & (X_16 | X_64)) | (is_small(number) ? WITH_BYTE : WITH_NUMBER),
      instruction >> 3 & 7, rm);
  put(code, (uint32_t)number, is_small(number) ? 1 : 4);
}

void x86_set(Code *code, Register reg, uint64_t number) {
  enum { SET = 0xb8 };
  put_opcode(code, (SET + reg % 8) | (number >> 32 ? X_64 : 0), (int)reg >> 3);
  put(code, number, number >> 32 ? 8 : 4);
}

void x86_shift(Code *code, int kind, Register reg, uint8_t bits) {
  enum { SHIFT = 0xc1 };
  x86(code, SHIFT | (kind & X_64), kind & 7, rm_register(reg));
  x86_byte(code, bits);
}

void x86_push(Code *code, Register reg) {
  enum { PUSH = 0x50 };
  put_opcode(code, PUSH + reg % 8, (int)reg >> 3);
}

void x86_pop(Code *code, Register reg) {
  enum { POP = 0x58 };
  put_opcode(code, POP + reg % 8, (int)reg >> 3);
}

// The prefix has its registers' bits inverted.
void x86_vector(Code *code, int instruction, int reg, int source, Rm rm) {
  enum { VEX = 0xc4 };
  x86_byte(code, VEX);
  x86_byte(code, (high_bits(reg, rm) ^ 7) << 5 | (instruction >> 8 & 3));
  x86_byte(code, (source ^ 15) << 3 | instruction >> 16);
  x86_byte(code, instruction);
  put_operands(code, reg, rm);
}

// ---- Jumps

enum {
  CALL = 0xe8,
  JUMP = 0xe9,
  JUMP_IF = 0x0f80,
  INDIRECT = 0xff,
  INDIRECT_CALL = 2,
  INDIRECT_JUMP = 4,
  RETURN = 0xc3
};

static void put_jump(Code *code, int instruction, CodeLabel to) {
  put_opcode(code, instruction, 0);
  put(code, 0, 4);
  VEC_PUSH(code->arena, code->jumps, (Jump){here(code), to});
}

void x86_jump(Code *code, Condition condition, CodeLabel to) {
  put_jump(code, condition == ALWAYS ? JUMP : JUMP_IF + (int)condition, to);
}

void x86_jump_to(Code *code, Register reg) {
  x86(code, INDIRECT, INDIRECT_JUMP, rm_register(reg));
}

void x86_call(Code *code, CodeLabel to) {
  put_jump(code, CALL, to);
}

void x86_call_c(Code *code, uintptr_t function) {
  x86_set(code, RAX, function);
  x86(code, INDIRECT, INDIRECT_CALL, rm_register(RAX));
}

void x86_return(Code *code) {
  x86_byte(code, RETURN);
}
