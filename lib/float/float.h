// IEEE binary16 and binary32 on bit patterns: the same bits on every host, in each rounding mode.
#pragma once

#include <stdint.h>

// In the order of the float control register.
typedef enum Rounding { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_ZERO } Rounding;

enum { HALF_NAN = 0x7e00, SINGLE_NAN = 0x7fc00000 };

double half_to_double(uint16_t bits);
double single_to_double(uint32_t bits);
uint16_t half_from_double(double value, Rounding rounding);
uint32_t single_from_double(double value, Rounding rounding);
