// One bit for each of 256 tiles that follow one another in a band. Those tiles are a *span*, and each is one
// of its *seats*. The compiler turns the operators into whatever vector code the host has.
#pragma once

#include "isa/element.h"

enum { WORD_SEATS = 64, SPAN_WORDS = 4, SPAN_SEATS = SPAN_WORDS * WORD_SEATS };

typedef uint64_t Bits __attribute__((vector_size(SPAN_WORDS * sizeof(uint64_t)), aligned(sizeof(uint64_t))));

SPECIALIZED bool bits_any(Bits bits) {
  return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
}

static inline bool seat_has(const Bits *bits, unsigned seat) {
  return (*bits)[seat / WORD_SEATS] >> seat % WORD_SEATS & 1;
}

static inline void seat_set(Bits *bits, unsigned seat, bool value) {
  uint64_t bit = (uint64_t)1 << seat % WORD_SEATS, word = (*bits)[seat / WORD_SEATS];
  (*bits)[seat / WORD_SEATS] = value ? word | bit : word & ~bit;
}

// From a tile to its neighbour, in an array that has the Bits of all spans.
typedef struct Shift {
  ptrdiff_t words;
  uint64_t bits;
} Shift;

static inline Shift shift_by(int32_t tiles) {
  int32_t bits = tiles & (WORD_SEATS - 1);
  return (Shift){(tiles - bits) / WORD_SEATS, (uint64_t)bits};
}

// For each seat, the bit of its neighbour. The array has margins to read from.
SPECIALIZED Bits bits_shifted(const Bits *own, Shift shift) {
  Bits low, high;
  memcpy(&low, (const uint64_t *)own + shift.words, sizeof low);
  memcpy(&high, (const uint64_t *)own + shift.words + 1, sizeof high);
  return low >> shift.bits | high << 1 << (WORD_SEATS - 1 - shift.bits);
}

#define EACH_SEAT(seat, of)                                                                                  \
  for (size_t word_ = 0; word_ < SPAN_WORDS; word_++)                                                        \
    for (uint64_t left_ = (of)[word_], seat;                                                                 \
         left_ && ((seat) = word_ * WORD_SEATS + (uint64_t)__builtin_ctzll(left_), true); left_ &= left_ - 1)
