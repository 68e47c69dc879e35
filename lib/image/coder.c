// Numbers, strings, words, records and lists, to bytes and back.
#include "image/coder.h"

#include "isa/machine.h"

#include <string.h>

enum { NUMBER_MAX_BYTES = 10, SHORTEST_ZERO_RUN = 4 };

// Every VEC is laid out as this one is.
typedef VEC(uint8_t) AnyVec;

static void put_number(Coder *coder, uint64_t value) {
  for (; value >= 0x80; value >>= 7) text_add_byte(coder->out, (char)(value | 0x80));
  text_add_byte(coder->out, (char)value);
}

static uint64_t fail(Coder *coder) {
  coder->failed = true;
  coder->next = coder->end;
  return 0;
}

static uint64_t take_number(Coder *coder, uint64_t limit) {
  if (coder->next == coder->end) return 0;
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && coder->next < coder->end; shift += 7) {
    uint8_t byte = *coder->next++;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return value <= limit ? value : fail(coder);
  }
  return fail(coder);
}

// A count of things that follow in this record, each of at least `unit` bytes.
static size_t take_count(Coder *coder, size_t unit) {
  uint64_t count = take_number(coder, UINT64_MAX);
  return count <= (size_t)(coder->end - coder->next) / unit ? count : fail(coder);
}

uint64_t code_value(Coder *coder, uint64_t value, uint64_t most) {
  if (!coder->out) return take_number(coder, most);
  put_number(coder, value);
  return value;
}

void code_flag(Coder *coder, bool *flag) {
  if (coder->out)
    put_number(coder, *flag);
  else
    *flag = take_number(coder, 1) != 0;
}

void code_index(Coder *coder, int32_t *index) {
  if (coder->out)
    put_number(coder, (uint32_t)*index + 1U);
  else
    *index = (int32_t)take_number(coder, INT32_MAX) - 1;
}

void code_optional_string(Coder *coder, const char **string) {
  if (coder->out) {
    size_t size = *string ? strlen(*string) + 1 : 0;
    put_number(coder, size);
    if (size > 0) text_add_bytes(coder->out, *string, size);
    return;
  }
  size_t size = take_count(coder, 1);
  *string = NULL;
  if (size == 0) return;
  if (memchr(coder->next, 0, size) != coder->next + size - 1) {
    fail(coder);
    return;
  }
  *string = arena_copy(coder->arena, coder->next, size);
  coder->next += size;
}

void code_string(Coder *coder, const char **string) {
  const char *text = *string ? *string : "";
  code_optional_string(coder, &text);
  if (!coder->out) *string = text ? text : "";
}

static size_t zero_run(const uint16_t *words, size_t from, size_t count) {
  size_t end = from;
  while (end < count && words[end] == 0) end++;
  return end - from;
}

// Most of a kernel's data is zero, so words are kept as runs: so many zeros, then so many as they are.
static void put_words(Coder *coder, const uint16_t *words, size_t count) {
  put_number(coder, count);
  for (size_t at = 0; at < count;) {
    size_t start = at + zero_run(words, at, count), end = start;
    while (end < count && zero_run(words, end, count) < SHORTEST_ZERO_RUN) end++;
    put_number(coder, start - at);
    put_number(coder, end - start);
    text_add_bytes(coder->out, words + start, (end - start) * sizeof *words);
    at = end;
  }
}

static void take_words(Coder *coder, uint16_t *words, size_t count) {
  for (size_t at = 0; at < count;) {
    size_t zeros = take_number(coder, count - at), kept = take_count(coder, sizeof *words);
    if (zeros + kept == 0 || zeros + kept > count - at) {
      fail(coder);
      return;
    }
    memcpy(words + at + zeros, coder->next, kept * sizeof *words);
    coder->next += kept * sizeof *words;
    at += zeros + kept;
  }
}

void code_word_list(Coder *coder, void *vec) {
  VEC(uint16_t) words;
  memcpy(&words, vec, sizeof words);
  if (coder->out) {
    put_words(coder, words.items, words.count);
    return;
  }
  words.count = words.capacity = take_number(coder, MEMORY_WORDS);
  words.items = words.count ? ARENA_ARRAY(coder->arena, uint16_t, words.count) : NULL;
  take_words(coder, words.items, words.count);
  memcpy(vec, &words, sizeof words);
}

static void put_record(Coder *coder, void *record, RecordCoder *fields) {
  Text *out = coder->out;
  size_t start = out->length;
  fields(coder, record);
  size_t length = out->length - start;
  put_number(coder, length);
  char prefix[NUMBER_MAX_BYTES];
  size_t prefix_length = out->length - start - length;
  memcpy(prefix, out->chars + start + length, prefix_length);
  memmove(out->chars + start + prefix_length, out->chars + start, length);
  memcpy(out->chars + start, prefix, prefix_length);
}

void code_record(Coder *coder, void *record, RecordCoder *fields) {
  if (coder->out) {
    put_record(coder, record, fields);
    return;
  }
  size_t length = take_count(coder, 1);
  const uint8_t *outer_end = coder->end;
  coder->end = coder->next + length;
  fields(coder, record);
  coder->next = coder->end;
  coder->end = outer_end;
}

void code_list(Coder *coder, void *vec, size_t item_size, RecordCoder *fields) {
  AnyVec list;
  memcpy(&list, vec, sizeof list);
  if (coder->out) {
    put_number(coder, list.count);
  } else {
    list.count = list.capacity = take_count(coder, 1);
    list.items = list.count ? arena_alloc(coder->arena, list.count * item_size) : NULL;
    memcpy(vec, &list, sizeof list);
  }
  for (size_t i = 0; i < list.count && !coder->failed; i++)
    code_record(coder, list.items + i * item_size, fields);
}
