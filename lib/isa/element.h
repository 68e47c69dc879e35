// The meaning of each element instruction: what it makes of one element of each source.
//
// Values are bit patterns, with zeros above their width. `a` and `b` are the sources, and `c` is the operand
// s or the old destination. This is all in a header so that a loop for one opcode can inline isa_element,
// which then shrinks to that one case. SPECIALIZED marks the functions that must be inlined for that to
// happen.
#pragma once

#include "float/arithmetic.h"
#include "isa/isa.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ELEMENT_SANITIZED
#endif
#endif

// Without the optimizer nothing shrinks, and a sanitizer would instrument every case of every copy first.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&              \
    !defined(ELEMENT_SANITIZED)
#define SPECIALIZED static inline __attribute__((always_inline))
#else
#define SPECIALIZED static inline
#endif

// The host is little-endian too. Two halves stored apart would stall the next load of the whole.
static inline uint32_t element_load(const uint16_t *at, int words) {
  if (words == 1) return *at;
  uint32_t value;
  memcpy(&value, at, sizeof value);
  return value;
}

static inline void element_store(uint16_t *at, int words, uint32_t value) {
  if (words == 1)
    *at = (uint16_t)value;
  else
    memcpy(at, &value, sizeof value);
}

// Only the low 16 bits of the result count.
SPECIALIZED uint32_t element_integer16(Opcode opcode, uint32_t a, uint32_t b, uint32_t c) {
  int32_t x = (int16_t)a, y = (int16_t)b;
  switch (opcode) {
  case OP_ABS16: return x < 0 ? 0 - a : a;
  case OP_ADD16: return a + b;
  case OP_SUB16: return a - b;
  case OP_IMUL16: return a * b;
  case OP_DIV16: return y ? (uint32_t)(x / y) : 0;
  case OP_DIVU16: return b ? a / b : 0;
  case OP_REM16: return y ? (uint32_t)(x % y) : 0;
  case OP_REMU16: return b ? a % b : 0;
  case OP_AND16: return a & b;
  case OP_OR16: return a | b;
  case OP_XOR16: return a ^ b;
  case OP_SLL16: return b < 16 ? a << b : 0;
  case OP_SLR16: return b < 16 ? a >> b : 0;
  case OP_SAR16: return (uint32_t)(x >> (b < 16 ? b : 15));
  case OP_MIN16: return x < y ? a : b;
  case OP_MINU16: return a < b ? a : b;
  case OP_MAX16: return x > y ? a : b;
  case OP_MAXU16: return a > b ? a : b;
  case OP_IMAC16: return a + b * c;
  case OP_IDP16: return c + a * b;
  case OP_EQ16: return a == b;
  case OP_NE16: return a != b;
  case OP_LT16: return x < y;
  case OP_LTU16: return a < b;
  case OP_LTE16: return x <= y;
  case OP_LTEU16: return a <= b;
  case OP_SELECT16: return c ? a : b;
  default: return a;
  }
}

SPECIALIZED uint32_t element_integer32(Opcode opcode, uint32_t a, uint32_t b, uint32_t c) {
  // 64 bits hold the least integer divided by -1.
  int64_t x = (int32_t)a, y = (int32_t)b;
  switch (opcode) {
  case OP_ABS32: return x < 0 ? 0 - a : a;
  case OP_ADD32: return a + b;
  case OP_SUB32: return a - b;
  case OP_IMUL32: return a * b;
  case OP_DIV32: return y ? (uint32_t)(x / y) : 0;
  case OP_DIVU32: return b ? a / b : 0;
  case OP_REM32: return y ? (uint32_t)(x % y) : 0;
  case OP_REMU32: return b ? a % b : 0;
  case OP_AND32: return a & b;
  case OP_OR32: return a | b;
  case OP_XOR32: return a ^ b;
  case OP_SLL32: return b < 32 ? a << b : 0;
  case OP_SLR32: return b < 32 ? a >> b : 0;
  case OP_SAR32: return (uint32_t)(x >> (b < 32 ? b : 31));
  case OP_MIN32: return x < y ? a : b;
  case OP_MINU32: return a < b ? a : b;
  case OP_MAX32: return x > y ? a : b;
  case OP_MAXU32: return a > b ? a : b;
  case OP_IMAC32: return a + b * c;
  case OP_IDP32: return c + a * b;
  case OP_EQ32: return a == b;
  case OP_NE32: return a != b;
  case OP_LT32: return x < y;
  case OP_LTU32: return a < b;
  case OP_LTE32: return x <= y;
  case OP_LTEU32: return a <= b;
  case OP_SELECT32: return c ? a : b;
  default: return a;
  }
}

SPECIALIZED uint32_t element_half(Opcode opcode, Rounding rounding, uint16_t a, uint16_t b, uint16_t c) {
  switch (opcode) {
  case OP_FNEGH: return half_from_double(half_to_double(a ^ HALF_SIGN), rounding);
  case OP_FABSH: return half_from_double(half_to_double(a & ~HALF_SIGN), rounding);
  case OP_FADDH: return half_add(a, b, rounding);
  case OP_FSUBH: return half_add(a, b ^ HALF_SIGN, rounding);
  case OP_FMULH: return half_multiply(a, b, rounding);
  case OP_FDIVH: return half_divide(a, b, rounding);
  case OP_FMINH: return half_from_double(lesser_of(half_to_double(a), half_to_double(b)), rounding);
  case OP_FMAXH: return half_from_double(greater_of(half_to_double(a), half_to_double(b)), rounding);
  case OP_FMACH: return half_multiply_add(a, b, c, rounding);
  case OP_FMSH: return half_multiply_add(a, b ^ HALF_SIGN, c, rounding);
  case OP_FDPH: return half_multiply_add(c, a, b, rounding);
  case OP_FDMH: return half_multiply_add(c, a ^ HALF_SIGN, b, rounding);
  case OP_FEQH: return half_to_double(a) == half_to_double(b);
  case OP_FNEH: return half_to_double(a) != half_to_double(b);
  case OP_FLTH: return half_to_double(a) < half_to_double(b);
  default: return half_to_double(a) <= half_to_double(b);
  }
}

SPECIALIZED uint32_t element_single(Opcode opcode, Rounding rounding, uint32_t a, uint32_t b, uint32_t c) {
  switch (opcode) {
  case OP_FNEGS: return single_bits(single_value(a ^ SINGLE_SIGN));
  case OP_FABSS: return single_bits(single_value(a & ~SINGLE_SIGN));
  case OP_FADDS: return single_add(a, b, rounding);
  case OP_FSUBS: return single_add(a, b ^ SINGLE_SIGN, rounding);
  case OP_FMULS: return single_multiply(a, b, rounding);
  case OP_FDIVS: return single_divide(a, b, rounding);
  case OP_FMINS: return single_bits((float)lesser_of(single_value(a), single_value(b)));
  case OP_FMAXS: return single_bits((float)greater_of(single_value(a), single_value(b)));
  case OP_FMACS: return single_multiply_add(a, b, c, rounding);
  case OP_FMSS: return single_multiply_add(a, b ^ SINGLE_SIGN, c, rounding);
  case OP_FDPS: return single_multiply_add(c, a, b, rounding);
  case OP_FDMS: return single_multiply_add(c, a ^ SINGLE_SIGN, b, rounding);
  case OP_FEQS: return single_value(a) == single_value(b);
  case OP_FNES: return single_value(a) != single_value(b);
  case OP_FLTS: return single_value(a) < single_value(b);
  default: return single_value(a) <= single_value(b);
  }
}

// A double holds every value of every type.
SPECIALIZED double element_to_double(ScalarType type, uint32_t bits) {
  switch (type) {
  case TYPE_I16: return (int16_t)bits;
  case TYPE_I32: return (int32_t)bits;
  case TYPE_F16: return half_to_double((uint16_t)bits);
  case TYPE_F32: return single_value(bits);
  default: return bits;
  }
}

SPECIALIZED uint32_t element_from_double(ScalarType type, double value, Rounding rounding) {
  switch (type) {
  case TYPE_I16: return (uint16_t)integer_from_double(value, rounding, INT16_MIN, INT16_MAX);
  case TYPE_U16: return (uint16_t)integer_from_double(value, rounding, 0, UINT16_MAX);
  case TYPE_I32: return (uint32_t)integer_from_double(value, rounding, INT32_MIN, INT32_MAX);
  case TYPE_U32: return (uint32_t)integer_from_double(value, rounding, 0, UINT32_MAX);
  case TYPE_F16: return half_from_double(value, rounding);
  default: return single_round(value, rounding);
  }
}

// The columns of isa_ops that must be known while compiling.
typedef struct ElementShape {
  Form form;
  ScalarType destination, source;
} ElementShape;

SPECIALIZED ElementShape element_shape(Opcode opcode) {
  static const ElementShape shapes[OPCODE_COUNT] = {
#define ISA_OP(name, mnemonic, form, destination, source, ...)                                               \
  {FORM_##form, TYPE_##destination, TYPE_##source},
#include "isa/isa.def"
#undef ISA_OP
  };
  return shapes[opcode];
}

// As isa_compute. An integer divisor of 0 gives 0.
SPECIALIZED uint32_t isa_element(Opcode opcode, Rounding rounding, uint32_t a, uint32_t b, uint32_t c) {
  switch (opcode) {
  case OP_MERGE32: return a << 16 | b;
  case OP_LOW16: return a & UINT16_MAX;
  case OP_HIGH16: return a >> 16;
  case OP_SEXT32: return (uint32_t)(int16_t)a;
  case OP_ZEXT32: return a;
  default: break;
  }
  ElementShape shape = element_shape(opcode);
  if (shape.form == FORM_UNARY && shape.destination != shape.source)
    return element_from_double(shape.destination, element_to_double(shape.source, a), rounding);
  if (shape.source == TYPE_F32) return element_single(opcode, rounding, a, b, c);
  if (shape.source == TYPE_F16) return element_half(opcode, rounding, (uint16_t)a, (uint16_t)b, (uint16_t)c);
  if (type_words(shape.source) == 2) return element_integer32(opcode, a, b, c);
  return element_integer16(opcode, a, b, c) & UINT16_MAX;
}
