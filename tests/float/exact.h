// A reference for float arithmetic in wide integers, which shares no code with lib/float.
#pragma once

#include "float/float.h"

typedef struct Format {
  int exponent_bits, fraction_bits;
} Format;

extern const Format half_format, single_format;

// a * b + c
uint32_t exact_multiply_add(Format format, Rounding rounding, uint32_t a, uint32_t b, uint32_t c);
uint32_t exact_add(Format format, Rounding rounding, uint32_t a, uint32_t b);
uint32_t exact_multiply(Format format, Rounding rounding, uint32_t a, uint32_t b);
uint32_t exact_divide(Format format, Rounding rounding, uint32_t a, uint32_t b);
uint32_t exact_convert(Format from, Format to, Rounding rounding, uint32_t a);
uint32_t exact_from_integer(Format format, Rounding rounding, int64_t value);
