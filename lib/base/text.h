// Building, comparing and reading strings.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// A growing string: start from `(Text){.arena = arena}`.
typedef struct Text {
  Arena *arena;
  char *chars;
  size_t length, capacity;
} Text;

void text_add(Text *text, const char *chars);
void text_add_bytes(Text *text, const void *bytes, size_t length);
static inline void text_add_byte(Text *text, char byte) {
  if (text->length + 1 >= text->capacity) {
    text_add_bytes(text, &byte, 1);
    return;
  }
  char *end = text->chars + text->length++;
  end[0] = byte;
  end[1] = '\0';
}
// In decimal, several times faster than text_printf.
void text_add_integer(Text *text, int64_t number);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
// Adds the bytes as valid UTF-8: each byte that is no part of a character becomes U+FFFD.
void text_add_repaired(Text *text, const char *bytes, size_t length);
void text_drop_start(Text *text, size_t length);
// Never NULL, and always terminated.
const char *text_string(const Text *text);

enum { DECIMAL_BYTES = sizeof "18446744073709551615" };

// Writes a number's digits so that they stop just before `end`, and returns where they start.
static inline char *decimal_before(char *end, uint64_t number) {
  do *--end = (char)('0' + number % 10);
  while (number /= 10);
  return end;
}

bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *text, const char *prefix);
bool string_ends_with(const char *text, const char *suffix);
// Decimal or 0x, with an optional sign. False unless the whole string is a number that fits.
bool string_to_integer(const char *text, int64_t *value);
// How many bytes at the start are valid UTF-8.
size_t utf8_valid_length(const char *bytes, size_t length);
// The same repair as text_add_repaired. Valid text is returned as it is, with no copy.
const char *string_repaired(Arena *arena, const char *text);
// The NFC form of valid UTF-8; other bytes come back as they are.
char *string_nfc(Arena *arena, const char *text, size_t length);

// The length in bytes of the name that starts at `text` (Unicode letters and `_`, then also digits, marks,
// superscripts, subscripts and primes), or 0.
size_t name_length(const char *text, size_t available);
// Takes the name at the front of `*text`, and the spaces after it, if that name is `word`.
bool string_take_word(const char **text, const char *word);
// For a character pasted from a paper, such as a minus sign or a curly quote: what to type instead, or NULL.
const char *look_alike(const char *text, size_t available);

// Finds the likeliest meaning of a mistyped word: set `word`, offer each candidate, then read `best`.
typedef struct Nearest {
  const char *word, *best; // `best` stays NULL while nothing is close
  size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
