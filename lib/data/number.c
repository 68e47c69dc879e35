// Converts between the text of a value and its bits.
#include "data/number.h"

#include "float/float.h"
#include "isa/element.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t all_bits(ScalarType type) {
  return type_words(type) == 2 ? UINT32_MAX : UINT16_MAX;
}

static NumberResult parse_bits(const char *digits, ScalarType type, uint32_t *bits) {
  size_t count = strspn(digits, "0123456789abcdefABCDEF");
  if (count == 0 || digits[count]) return NUMBER_INVALID;
  uint64_t value = strtoull(digits, NULL, 16);
  if (value > all_bits(type)) return NUMBER_OUT_OF_RANGE;
  if (type_is_float(type) && count != 4 * (size_t)type_words(type)) return NUMBER_SHORT_BITS;
  *bits = (uint32_t)value;
  return NUMBER_OK;
}

static NumberResult parse_float(const char *text, ScalarType type, uint32_t *bits) {
  char *end;
  errno = 0;
  double value = type == TYPE_F32 ? strtof(text, &end) : strtod(text, &end);
  if (end == text || *end) return NUMBER_INVALID;
  bool written_infinite = isinf(value) && errno != ERANGE;
  *bits =
      type == TYPE_F32 ? single_from_double(value, ROUND_NEAREST) : half_from_double(value, ROUND_NEAREST);
  return isinf(element_to_double(type, *bits)) && !written_infinite ? NUMBER_OUT_OF_RANGE : NUMBER_OK;
}

static bool looks_grouped(const char *text) {
  text += *text == '-' || *text == '+';
  size_t digits = strspn(text, "0123456789");
  return digits >= 1 && digits <= 3 && *text != '0' && strcmp(text + digits, ".000") == 0;
}

// By way of a double, which holds every 32-bit integer, since NumPy's savetxt writes 3 as 3.000000e+00.
static NumberResult parse_integer(const char *text, ScalarType type, uint32_t *bits) {
  char *end;
  double value = strtod(text, &end), high = type_is_signed(type) ? all_bits(type) >> 1 : all_bits(type);
  if (end == text || *end) return NUMBER_INVALID;
  if (value != floor(value)) return NUMBER_NOT_WHOLE;
  if (value > high || value < (type_is_signed(type) ? -high - 1 : 0)) return NUMBER_OUT_OF_RANGE;
  *bits = (uint32_t)(int64_t)value & all_bits(type);
  return looks_grouped(text) ? NUMBER_GROUPED : NUMBER_OK;
}

NumberResult number_parse(const char *text, ScalarType type, uint32_t *bits) {
  bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
  if (is_hex && !strpbrk(text, "pP")) return parse_bits(text + 2, type, bits);
  return type_is_float(type) ? parse_float(text, type, bits) : parse_integer(text, type, bits);
}

// An `hp` gets the digits of an `sp`, so that whatever reads the text sees its value and not a neighbor's.
static void format_float(char text[NUMBER_TEXT_BYTES], double value) {
  enum { FEWEST_DIGITS = 6, ENOUGH_DIGITS = 9 };
  int digits = value == floor(value) && fabs(value) < 1e9 ? ENOUGH_DIGITS : FEWEST_DIGITS;
  for (; digits <= ENOUGH_DIGITS; digits++) {
    snprintf(text, NUMBER_TEXT_BYTES, "%.*g", digits, isnan(value) ? NAN : value);
    if (strtof(text, NULL) == value) return;
  }
}

void number_format(char text[NUMBER_TEXT_BYTES], ScalarType type, uint32_t bits, bool hex) {
  if (hex)
    snprintf(text, NUMBER_TEXT_BYTES, "0x%0*x", 4 * type_words(type), bits);
  else if (type_is_float(type))
    format_float(text, element_to_double(type, bits));
  else
    snprintf(text, NUMBER_TEXT_BYTES, "%lld", (long long)element_to_double(type, bits));
}

uint32_t number_bits(const uint16_t *words, ScalarType type, uint64_t index) {
  return element_load(words + index * (uint64_t)type_words(type), type_words(type));
}
