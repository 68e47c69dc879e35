// Growing strings, string tests, numbers in text, and the nearest name.
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// Makes room for `more` characters and the terminator.
static void reserve(Text *text, size_t more) {
  if (text->length + more < text->capacity) return;
  text->capacity = 2 * (text->length + more) + 32;
  char *larger = arena_alloc(text->arena, text->capacity);
  if (text->length) memcpy(larger, text->chars, text->length);
  text->chars = larger;
}

void text_add(Text *text, const char *chars) {
  text_add_bytes(text, chars, strlen(chars));
}

void text_add_bytes(Text *text, const void *bytes, size_t length) {
  reserve(text, length);
  if (length) memcpy(text->chars + text->length, bytes, length);
  text->length += length;
  text->chars[text->length] = '\0';
}

void text_drop_start(Text *text, size_t length) {
  text->length -= length;
  if (length) memmove(text->chars, text->chars + length, text->length + 1);
}

void text_add_integer(Text *text, int64_t number) {
  char digits[DECIMAL_BYTES], *end = digits + sizeof digits;
  char *first = decimal_before(end, number < 0 ? -(uint64_t)number : (uint64_t)number);
  if (number < 0) *--first = '-';
  text_add_bytes(text, first, (size_t)(end - first));
}

void text_printf(Text *text, const char *format, ...) {
  // Formatted apart, because an argument may be the text itself.
  char brief[256];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(brief, sizeof brief, format, arguments);
  va_end(arguments);
  if (length < 0) return;
  if ((size_t)length < sizeof brief) {
    text_add_bytes(text, brief, (size_t)length);
    return;
  }
  Arena scratch = {0};
  va_start(arguments, format);
  text_add_bytes(text, arena_vprintf(&scratch, format, arguments), (size_t)length);
  va_end(arguments);
  arena_free(&scratch);
}

const char *text_string(const Text *text) {
  return text->length ? text->chars : "";
}

bool string_equal(const char *a, const char *b) {
  return a == b || (a && b && strcmp(a, b) == 0);
}

bool string_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), tail = strlen(suffix);
  return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool string_to_integer(const char *text, int64_t *value) {
  bool negative = *text == '-';
  if (negative || *text == '+') text++;
  int base = string_starts_with(text, "0x") || string_starts_with(text, "0X") ? 16 : 10;
  if (base == 16) text += 2;
  if (!*text) return false;
  int64_t total = 0;
  for (; *text; text++) {
    int c = tolower((unsigned char)*text);
    if (base == 16 ? !isxdigit(c) : !isdigit(c)) return false;
    int digit = isdigit(c) ? c - '0' : c - 'a' + 10;
    if (__builtin_mul_overflow(total, base, &total) ||
        __builtin_add_overflow(total, negative ? -digit : digit, &total))
      return false;
  }
  *value = total;
  return true;
}

enum { LONGEST_COMPARED = 64 };

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, changes and swaps of neighbours, ignoring case.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
  for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
  for (size_t i = 1; i <= a_length; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b_length; j++) {
      row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        row[j] = smaller(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[a_length % 3][b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
  size_t length = strnlen(nearest->word, LONGEST_COMPARED + 1);
  size_t other = strnlen(candidate, LONGEST_COMPARED + 1);
  if (length > LONGEST_COMPARED || other > LONGEST_COMPARED) return;
  size_t longer = length > other ? length : other;
  // About one slip in three letters, and something of the word must be left.
  size_t allowed = (longer + 2) / 3;
  if (longer - smaller(length, other) > allowed) return;
  size_t distance = edit_distance(nearest->word, length, candidate, other);
  if (distance > allowed || distance >= longer) return;
  if (nearest->best && distance >= nearest->distance) return;
  nearest->best = candidate;
  nearest->distance = distance;
}
