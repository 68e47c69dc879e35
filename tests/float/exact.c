// Exact values as a sign, an integer and a power of two.
#include "exact.h"

#include <stdbool.h>

typedef unsigned __int128 Wide;
typedef enum Class { FINITE, INFINITE, NOT_A_NUMBER } Class;

typedef struct Exact {
  Class class;
  bool negative;
  Wide digits;
  int scale;
} Exact;

const Format half_format = {5, 10}, single_format = {8, 23};

static int least_scale(Format format) {
  return 2 - (1 << (format.exponent_bits - 1)) - format.fraction_bits;
}

static bool is_zero(Exact x) {
  return x.class == FINITE && x.digits == 0;
}

static Exact unpack(Format format, uint32_t bits) {
  uint32_t hidden = 1U << format.fraction_bits, top = (1U << format.exponent_bits) - 1;
  uint32_t fraction = bits % hidden, exponent = bits / hidden & top;
  bool negative = bits / hidden > top;
  if (exponent == top) return (Exact){fraction ? NOT_A_NUMBER : INFINITE, negative, 0, 0};
  if (exponent == 0) return (Exact){FINITE, negative, fraction, least_scale(format)};
  return (Exact){FINITE, negative, hidden + fraction, least_scale(format) + (int)exponent - 1};
}

// Halves the digits, keeping in the last whether anything was lost.
static Exact halve(Exact x) {
  x.digits = x.digits >> 1 | (x.digits & 1);
  x.scale++;
  return x;
}

static Exact widen(Exact x) {
  for (; x.digits && x.digits >> 120 == 0; x.scale--) x.digits <<= 1;
  return x;
}

static uint32_t pack(Format format, Rounding rounding, Exact x) {
  uint32_t hidden = 1U << format.fraction_bits, infinity = ((1U << format.exponent_bits) - 1) * hidden;
  uint32_t sign = x.negative ? infinity + hidden : 0;
  if (x.class == NOT_A_NUMBER) return infinity + hidden / 2;
  if (x.class == INFINITE) return sign | infinity;
  if (x.digits == 0) return sign;
  x = widen(x);
  while (x.digits >= (Wide)hidden * 8 || x.scale + 2 < least_scale(format)) x = halve(x);
  uint64_t bits = (uint64_t)(x.scale + 2 - least_scale(format)) * hidden + (uint64_t)(x.digits / 4);
  unsigned quarters = (unsigned)(x.digits % 4);
  bool outward = x.negative ? rounding == ROUND_DOWN : rounding == ROUND_UP;
  if (rounding == ROUND_NEAREST ? quarters + bits % 2 > 2 : outward && quarters) bits++;
  if (bits < infinity) return sign | (uint32_t)bits;
  return sign | (rounding == ROUND_NEAREST || outward ? infinity : infinity - 1);
}

static Exact multiply(Exact a, Exact b) {
  Class class = a.class > b.class ? a.class : b.class;
  if (class == INFINITE && (is_zero(a) || is_zero(b))) class = NOT_A_NUMBER;
  return (Exact){class, a.negative != b.negative, a.digits * b.digits, a.scale + b.scale};
}

static Exact add(Exact a, Exact b, Rounding rounding) {
  if (a.class == INFINITE && b.class == INFINITE && a.negative != b.negative) a.class = NOT_A_NUMBER;
  if (a.class != FINITE || b.class != FINITE) return a.class > b.class ? a : b;
  if (is_zero(a) != is_zero(b)) return is_zero(a) ? b : a;
  a = widen(a);
  b = widen(b);
  while (a.scale < b.scale) a = halve(a);
  while (b.scale < a.scale) b = halve(b);
  if (a.negative == b.negative) return (Exact){FINITE, a.negative, a.digits + b.digits, a.scale};
  if (a.digits == b.digits) return (Exact){FINITE, rounding == ROUND_DOWN, 0, 0};
  if (a.digits > b.digits) return (Exact){FINITE, a.negative, a.digits - b.digits, a.scale};
  return (Exact){FINITE, b.negative, b.digits - a.digits, a.scale};
}

static Exact divide(Exact a, Exact b) {
  Exact result = {FINITE, a.negative != b.negative, 0, 0};
  if (a.class == NOT_A_NUMBER || b.class == NOT_A_NUMBER || (is_zero(a) && is_zero(b)) ||
      (a.class == INFINITE && b.class == INFINITE)) {
    result.class = NOT_A_NUMBER;
  } else if (a.class == INFINITE || is_zero(b)) {
    result.class = INFINITE;
  } else if (b.digits != 0) {
    a = widen(a);
    result.digits = a.digits / b.digits | (a.digits % b.digits != 0);
    result.scale = a.scale - b.scale;
  }
  return result;
}

uint32_t exact_multiply_add(Format format, Rounding rounding, uint32_t a, uint32_t b, uint32_t c) {
  return pack(format, rounding,
              add(multiply(unpack(format, a), unpack(format, b)), unpack(format, c), rounding));
}

uint32_t exact_add(Format format, Rounding rounding, uint32_t a, uint32_t b) {
  return pack(format, rounding, add(unpack(format, a), unpack(format, b), rounding));
}

uint32_t exact_multiply(Format format, Rounding rounding, uint32_t a, uint32_t b) {
  return pack(format, rounding, multiply(unpack(format, a), unpack(format, b)));
}

uint32_t exact_divide(Format format, Rounding rounding, uint32_t a, uint32_t b) {
  return pack(format, rounding, divide(unpack(format, a), unpack(format, b)));
}

uint32_t exact_convert(Format from, Format to, Rounding rounding, uint32_t a) {
  return pack(to, rounding, unpack(from, a));
}

uint32_t exact_from_integer(Format format, Rounding rounding, int64_t value) {
  return pack(format, rounding, (Exact){FINITE, value < 0, (Wide)(value < 0 ? -value : value), 0});
}
