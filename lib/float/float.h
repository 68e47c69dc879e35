// IEEE binary16 and binary32 on bit patterns: the same bits on every host, in each rounding mode.
#pragma once

#include <stdint.h>

// In the order of the float control register.
typedef enum Rounding { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_ZERO } Rounding;

enum { HALF_NAN = 0x7e00, SINGLE_NAN = 0x7fc00000, HALF_INFINITY = 0x7c00, SINGLE_INFINITY = 0x7f800000 };

double half_to_double(uint16_t bits);
double single_to_double(uint32_t bits);
uint16_t half_from_double(double value, Rounding rounding);
uint32_t single_from_double(double value, Rounding rounding);

// The result of an operation on halves or singles, as a double that then rounds to either format exactly as
// the true result would. A product or a quotient needs no help: the plain double one has that property.
double sum_to_narrow(double a, double b, Rounding rounding);

// The nearest integer in the rounding's direction, held between the bounds. NaN gives 0.
int64_t integer_from_double(double value, Rounding rounding, int64_t lowest, int64_t highest);

// A NaN loses, and -0 is less than 0.
double lesser_of(double a, double b);
double greater_of(double a, double b);
