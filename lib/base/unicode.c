// The Unicode half of text.h: repair, normal forms, the characters of names, and look-alikes.
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

// The length of the character at `text`, or 0 if there is no valid one.
static size_t decode(const char *text, size_t available, int32_t *code) {
  utf8proc_ssize_t length =
      utf8proc_iterate((const uint8_t *)text, available < 4 ? (utf8proc_ssize_t)available : 4, code);
  return length > 0 ? (size_t)length : 0;
}

size_t utf8_valid_length(const char *bytes, size_t length) {
  size_t valid = 0;
  for (size_t step = 1; step && valid < length; valid += step)
    step = (unsigned char)bytes[valid] < 0x80 ? 1 : decode(bytes + valid, length - valid, &(int32_t){0});
  return valid;
}

void text_add_repaired(Text *text, const char *bytes, size_t length) {
  for (size_t at = 0; at < length; at++) {
    size_t valid = utf8_valid_length(bytes + at, length - at);
    text_add_bytes(text, bytes + at, valid);
    at += valid;
    if (at < length) text_add(text, "\uFFFD");
  }
}

const char *string_repaired(Arena *arena, const char *text) {
  size_t length = strlen(text);
  if (utf8_valid_length(text, length) == length) return text;
  Text repaired = {.arena = arena};
  text_add_repaired(&repaired, text, length);
  return text_string(&repaired);
}

char *string_nfc(Arena *arena, const char *text, size_t length) {
  // Ordering a run of combining marks takes quadratic time, and no real name has such a run.
  enum { LONGEST_RUN = 1024 };
  size_t run = 0, longest = 0;
  for (size_t i = 0; i < length; i++) {
    run = (unsigned char)text[i] < 0x80 ? 0 : run + 1;
    if (run > longest) longest = run;
  }
  if (longest == 0 || longest > LONGEST_RUN) return arena_strndup(arena, text, length);
  uint8_t *composed = NULL;
  utf8proc_ssize_t composed_length = utf8proc_map((const uint8_t *)text, (utf8proc_ssize_t)length, &composed,
                                                  UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  if (composed_length < 0) return arena_strndup(arena, text, length);
  char *result = arena_strndup(arena, (const char *)composed, (size_t)composed_length);
  free(composed);
  return result;
}

static bool starts_name(int32_t code) {
  if (code < 0x80) return code == '_' || isalpha(code);
  utf8proc_category_t category = utf8proc_category(code);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
         category == UTF8PROC_CATEGORY_NL;
}

static bool continues_name(int32_t code) {
  if (starts_name(code)) return true;
  if (code < 0x80) return isdigit(code);
  utf8proc_category_t category = utf8proc_category(code);
  bool mark_or_digit = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ND;
  bool raised_or_lowered = code == 0xb2 || code == 0xb3 || code == 0xb9 || (code >= 0x2070 && code <= 0x209c);
  bool prime = (code >= 0x2032 && code <= 0x2037) || code == 0x2057;
  return mark_or_digit || raised_or_lowered || prime;
}

size_t name_length(const char *text, size_t available) {
  size_t length = 0;
  while (length < available) {
    int32_t code = 0;
    size_t step = decode(text + length, available - length, &code);
    if (!step || !(length ? continues_name(code) : starts_name(code))) break;
    length += step;
  }
  return length;
}

bool string_take_word(const char **text, const char *word) {
  size_t length = strlen(word);
  if (!string_starts_with(*text, word) || name_length(*text, strlen(*text)) != length) return false;
  *text += length + strspn(*text + length, " \t\n\v\f\r");
  return true;
}

const char *look_alike(const char *text, size_t available) {
  static const struct {
    int32_t first, last;
    const char *instead;
  } known[] = {
      {0x2010, 0x2015, "-"},  {0x2212, 0x2212, "-"},  {0x00d7, 0x00d7, "*"},  {0x00b7, 0x00b7, "*"},
      {0x2217, 0x2217, "*"},  {0x2219, 0x2219, "*"},  {0x22c5, 0x22c5, "*"},  {0x00f7, 0x00f7, "/"},
      {0x2044, 0x2044, "/"},  {0x2215, 0x2215, "/"},  {0x2018, 0x201b, "'"},  {0x201c, 0x201f, "\""},
      {0x00ab, 0x00ab, "<<"}, {0x00bb, 0x00bb, ">>"}, {0x226a, 0x226a, "<<"}, {0x226b, 0x226b, ">>"},
      {0x2264, 0x2264, "<="}, {0x2265, 0x2265, ">="}, {0x2260, 0x2260, "!="}, {0x2026, 0x2026, "..."},
      {0x2227, 0x2227, "&&"}, {0x2228, 0x2228, "||"}, {0x00ac, 0x00ac, "!"},  {0x2223, 0x2223, "|"},
      {0x223c, 0x223c, "~"},  {0x02dc, 0x02dc, "~"},  {0x2236, 0x2236, ":"},  {0x037e, 0x037e, ";"},
      {0x27f5, 0x27f5, "←"},  {0x21d0, 0x21d0, "←"},  {0x2b05, 0x2b05, "←"},  {0x220a, 0x220a, "∈"},
      {0x2000, 0x200a, " "},  {0x3000, 0x3000, " "},  {0xff08, 0xff08, "("},  {0xff09, 0xff09, ")"},
      {0xff0b, 0xff0b, "+"},  {0xff0c, 0xff0c, ","},  {0xff0d, 0xff0d, "-"},  {0xff1a, 0xff1a, ":"},
      {0xff1b, 0xff1b, ";"},  {0xff1d, 0xff1d, "="},
  };
  int32_t code = 0;
  if (!decode(text, available, &code)) return NULL;
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (code >= known[i].first && code <= known[i].last) return known[i].instead;
  return NULL;
}
