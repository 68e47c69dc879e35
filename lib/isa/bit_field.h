// A run of bits in a word, so that a layout is written once, by name, and never as a mask.
#pragma once

#include <stdint.h>

// `width` bits, of which the lowest is bit `first`. The width is below 32.
typedef struct BitField {
  uint8_t first, width;
} BitField;

// Ones where the field lies.
static inline uint32_t bits_mask(BitField field) {
  return ((1U << field.width) - 1) << field.first;
}

static inline uint32_t bits_get(BitField field, uint32_t word) {
  return (word & bits_mask(field)) >> field.first;
}

// A word of zeros but for the field, which holds the low bits of `value`.
static inline uint32_t bits_make(BitField field, uint32_t value) {
  return value << field.first & bits_mask(field);
}

// `word` with its field replaced.
static inline uint32_t bits_set(BitField field, uint32_t word, uint32_t value) {
  return (word & ~bits_mask(field)) | bits_make(field, value);
}
