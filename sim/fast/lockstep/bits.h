// One bit for each of 256 tiles that follow one another in a band. Those tiles are a *span*, and each is one
// of its *seats*. The compiler turns the operators into whatever vector code the host has.
#pragma once

#include "isa/element.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { WORD_SEATS = 64, SPAN_WORDS = 4, SPAN_SEATS = SPAN_WORDS * WORD_SEATS };

typedef uint64_t Bits __attribute__((vector_size(SPAN_WORDS * sizeof(uint64_t)), aligned(sizeof(uint64_t))));

#ifdef __AVX2__
SPECIALIZED bool bits_any(Bits bits) {
  return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

// Any number if the word has none.
SPECIALIZED uint32_t lowest_seat(uint64_t word) {
  return (uint32_t)_tzcnt_u64(word);
}
#else
SPECIALIZED bool bits_any(Bits bits) {
  return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
}

SPECIALIZED uint32_t lowest_seat(uint64_t word) {
  return word ? (uint32_t)__builtin_ctzll(word) : 0;
}
#endif

static inline bool seat_has(const Bits *bits, unsigned seat) {
  return (*bits)[seat / WORD_SEATS] >> seat % WORD_SEATS & 1;
}

static inline void seat_set(Bits *bits, unsigned seat, bool value) {
  uint64_t bit = (uint64_t)1 << seat % WORD_SEATS, word = (*bits)[seat / WORD_SEATS];
  (*bits)[seat / WORD_SEATS] = value ? word | bit : word & ~bit;
}

// From a tile to its neighbour, in an array that has the Bits of all spans.
typedef struct Shift {
  Bits down, up; // each word has the same count
  ptrdiff_t low, high;
} Shift;

// Whole words are taken twice, since no word can be shifted by all of its bits.
static inline Shift shift_by(int32_t tiles) {
  int32_t bits = tiles & (WORD_SEATS - 1), words = (tiles - bits) / WORD_SEATS;
  return (Shift){(Bits){0} + (uint64_t)bits, (Bits){0} + (uint64_t)(-bits & (WORD_SEATS - 1)), words,
                 words + (bits > 0)};
}

// For each seat, the bit of its neighbour. The array has margins to read from.
SPECIALIZED Bits bits_shifted(const Bits *own, const Shift *shift) {
  const uint64_t *words = (const uint64_t *)own;
  return *(const Bits *)(words + shift->low) >> shift->down | *(const Bits *)(words + shift->high)
                                                                  << shift->up;
}

#define EACH_SEAT(seat, of)                                                                                  \
  for (size_t word_ = 0; word_ < SPAN_WORDS; word_++)                                                        \
    for (uint64_t left_ = (of)[word_], seat;                                                                 \
         left_ && ((seat) = word_ * WORD_SEATS + (uint64_t)__builtin_ctzll(left_), true);                    \
         left_ &= left_ - 1)

// Adds the seats to a list, each as `first` + its number, and returns the list's new end. It may write a few
// more after that, since a branch for each seat would often be mispredicted.
enum { SEATS_AT_ONCE = 4 };
SPECIALIZED uint32_t *bits_list(uint32_t *list, Bits bits, uint32_t first) {
#pragma GCC unroll 4
  for (int i = 0; i < SPAN_WORDS; i++, first += WORD_SEATS) {
    uint64_t word = bits[i];
    uint32_t *next = list;
    list += __builtin_popcountll(word);
    do {
      for (int k = 0; k < SEATS_AT_ONCE; k++, word &= word - 1)
        *(volatile uint32_t *)next++ = first + lowest_seat(word);
    } while (word);
  }
  return list;
}
