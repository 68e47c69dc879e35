// One value of a data file: its bits and its text.
#pragma once

#include "isa/isa.h"

typedef enum NumberResult {
  NUMBER_OK,
  NUMBER_INVALID,
  NUMBER_OUT_OF_RANGE,
  NUMBER_NOT_WHOLE,
  NUMBER_GROUPED,    // `1.000` as an integer: one, or a thousand
  NUMBER_SHORT_BITS, // `0x10` as a float: sixteen, or its bits
} NumberResult;

enum { NUMBER_TEXT_BYTES = 24 };

// `0x` gives the bits, of any type.
NumberResult number_parse(const char *text, ScalarType type, uint32_t *bits);
// The text parses back to the same bits, but for a NaN's.
void number_format(char text[NUMBER_TEXT_BYTES], ScalarType type, uint32_t bits, bool hex);
uint32_t number_bits(const uint16_t *words, ScalarType type, uint64_t index);
