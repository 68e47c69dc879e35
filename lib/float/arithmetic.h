// Arithmetic on halves and singles, rounded once. It is inline so that single precision rounded to nearest,
// which is what most programs run, costs a few host instructions.
#pragma once

#include "float/float.h"

#include <stdbool.h>
#include <string.h>

#define HALF_SIGN 0x8000U
#define SINGLE_SIGN 0x80000000U

static inline float single_value(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Every NaN gives the same bits.
static inline uint32_t single_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return __builtin_expect(__builtin_isnan(value), 0) ? SINGLE_NAN : bits;
}

static inline uint32_t single_round(double value, Rounding rounding) {
  return rounding == ROUND_NEAREST ? single_bits((float)value) : single_from_double(value, rounding);
}

static inline uint32_t single_add(uint32_t a, uint32_t b, Rounding rounding) {
  if (rounding == ROUND_NEAREST) return single_bits(single_value(a) + single_value(b));
  return single_from_double(sum_to_narrow(single_value(a), single_value(b), rounding), rounding);
}

static inline uint32_t single_multiply(uint32_t a, uint32_t b, Rounding rounding) {
  if (rounding == ROUND_NEAREST) return single_bits(single_value(a) * single_value(b));
  return single_from_double((double)single_value(a) * single_value(b), rounding);
}

static inline uint32_t single_divide(uint32_t a, uint32_t b, Rounding rounding) {
  if (rounding == ROUND_NEAREST) return single_bits(single_value(a) / single_value(b));
  return single_from_double((double)single_value(a) / single_value(b), rounding);
}

// a + b * c
static inline uint32_t single_multiply_add(uint32_t a, uint32_t b, uint32_t c, Rounding rounding) {
  double product = (double)single_value(b) * single_value(c), sum = product + single_value(a);
  uint64_t bits;
  memcpy(&bits, &sum, sizeof bits);
  // Rounding twice can go wrong only if the first lands midway between two singles, normal or not.
  bool midway = (bits & 0x1fffffff) == 0x10000000;
  bool subnormal = (bits << 1) - 1 < ((uint64_t)(1023 - 126) << 53) - 1;
  if (__builtin_expect(rounding == ROUND_NEAREST && !midway && !subnormal, 1)) return single_bits((float)sum);
  return single_round(sum_to_narrow(product, single_value(a), rounding), rounding);
}

static inline uint16_t half_add(uint16_t a, uint16_t b, Rounding rounding) {
  return half_from_double(sum_to_narrow(half_to_double(a), half_to_double(b), rounding), rounding);
}

static inline uint16_t half_multiply(uint16_t a, uint16_t b, Rounding rounding) {
  return half_from_double(half_to_double(a) * half_to_double(b), rounding);
}

static inline uint16_t half_divide(uint16_t a, uint16_t b, Rounding rounding) {
  return half_from_double(half_to_double(a) / half_to_double(b), rounding);
}

// a + b * c
static inline uint16_t half_multiply_add(uint16_t a, uint16_t b, uint16_t c, Rounding rounding) {
  double product = half_to_double(b) * half_to_double(c);
  return half_from_double(sum_to_narrow(product, half_to_double(a), rounding), rounding);
}
