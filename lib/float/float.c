// Rounds to halves and singles in any mode, needing nothing of the host but doubles that round to nearest.
//
// An operation is done on doubles, and `narrow` then rounds the result in integer arithmetic. That rounds
// twice, which can go wrong. The sum of the singles 1 and 2^-60 is exactly 1 as a double, so rounding it up
// would give 1, and not the next single above. The cure is to *round to odd* the first time: if the double is
// not the exact sum, take whichever of the two doubles around the sum has 1 as its last bit. Halves, singles
// and the midpoints between them all have a 0 there, so the double lies on the same side of each as the exact
// sum does. The error of the host's addition, which tells whether the sum was exact, comes from Knuth's
// TwoSum.
#include "float/float.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double double_of(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

double half_to_double(uint16_t bits) {
  uint64_t exponent = bits >> 10 & 31, fraction = bits & 0x3ff;
  double magnitude;
  if (exponent == 0)
    magnitude = (double)fraction * 0x1p-24;
  else if (exponent == 31)
    magnitude = fraction ? NAN : INFINITY;
  else
    magnitude = double_of((exponent + DOUBLE_BIAS - 15) << DOUBLE_FRACTION_BITS | fraction << 42);
  return double_of(bits_of(magnitude) | (uint64_t)(bits >> 15) << 63);
}

double single_to_double(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Rounds what is not a NaN to a format with these field widths.
static inline uint32_t narrow(double value, Rounding rounding, int exponent_bits, int fraction_bits) {
  uint64_t bits = bits_of(value), hidden = UINT64_C(1) << DOUBLE_FRACTION_BITS;
  uint32_t negative = (uint32_t)(bits >> 63), sign = negative << (exponent_bits + fraction_bits);
  uint32_t infinity = ((1U << exponent_bits) - 1) << fraction_bits;
  if (value == 0) return sign;
  if (isinf(value)) return sign | infinity;

  int bias = (1 << (exponent_bits - 1)) - 1;
  int exponent = (int)(bits >> DOUBLE_FRACTION_BITS & 0x7ff) - DOUBLE_BIAS + bias;
  uint64_t significand = (bits & (hidden - 1)) | hidden;
  int dropped = DOUBLE_FRACTION_BITS - fraction_bits;
  if (exponent < 1) {
    dropped = dropped + 1 - exponent < 63 ? dropped + 1 - exponent : 63;
    exponent = 1;
  }
  bool away = rounding == (negative ? ROUND_DOWN : ROUND_UP);
  uint64_t unit = UINT64_C(1) << dropped;
  if (rounding == ROUND_NEAREST) significand += unit / 2 - 1 + (significand >> dropped & 1);
  if (away) significand += unit - 1;
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  uint64_t magnitude = ((uint64_t)(exponent - 1) << fraction_bits) + (significand >> dropped);
  if (magnitude >= infinity) magnitude = rounding == ROUND_NEAREST || away ? infinity : infinity - 1;
  return sign | (uint32_t)magnitude;
}

uint16_t half_from_double(double value, Rounding rounding) {
  return isnan(value) ? HALF_NAN : (uint16_t)narrow(value, rounding, 5, 10);
}

uint32_t single_from_double(double value, Rounding rounding) {
  return isnan(value) ? SINGLE_NAN : narrow(value, rounding, 8, 23);
}

double sum_to_narrow(double a, double b, Rounding rounding) {
  double sum = a + b;
  if (sum == 0 && rounding == ROUND_DOWN) return signbit(a) || signbit(b) ? -0.0 : 0.0;
  if (!isfinite(sum)) return sum;
  double b_part = sum - a, error = (a - (sum - b_part)) + (b - b_part);
  if (error == 0) return sum;
  bool too_far_from_zero = (error < 0) != (sum < 0);
  return double_of((bits_of(sum) - too_far_from_zero) | 1);
}

int64_t integer_from_double(double value, Rounding rounding, int64_t lowest, int64_t highest) {
  if (isnan(value)) return 0;
  if (value <= (double)lowest) return lowest;
  if (value >= (double)highest) return highest;
  switch (rounding) {
  case ROUND_NEAREST: return (int64_t)rint(value);
  case ROUND_UP: return (int64_t)ceil(value);
  case ROUND_DOWN: return (int64_t)floor(value);
  default: return (int64_t)value;
  }
}

double lesser_of(double a, double b) {
  return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

double greater_of(double a, double b) {
  return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}
