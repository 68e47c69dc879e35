// The encoding of an image's tables. A table is described once, by a function that names its fields in order.
// The *coder* that it is given either writes them or reads them, so the two ways cannot disagree:
//
//   static void code_label(Coder *coder, void *record) {
//     Label *label = record;
//     code_string(coder, &label->name);
//     CODER_NUMBER(coder, label->address);
//   }
//
// A number takes seven bits to a byte, the lowest first, and a byte's top bit says that more follow. A
// *record* is its length in bytes and then its fields, and a *list* is a count and then that many records.
//
// The lengths let the format grow. A field past the end of its record reads as zero or empty, so a new tool
// reads an old file. Bytes left over in a record are skipped, so an old tool reads a new one. Bad input sets
// `failed`, and never makes a reader pass the end of its record.
#pragma once

#include "base/text.h"

#include <string.h>

typedef struct Coder {
  Text *out; // NULL when reading
  Arena *arena;
  const uint8_t *next, *end; // what is left of the record being read
  bool failed;
} Coder;

typedef void RecordCoder(Coder *coder, void *record);

// Writes `value`, or reads a number in its place. One that is above `most` fails, and is read as 0.
uint64_t code_value(Coder *coder, uint64_t value, uint64_t most);

// An unsigned integer or an enum of `size` bytes.
static inline void code_number(Coder *coder, void *field, size_t size) {
  uint64_t value = 0;
  if (coder->out) memcpy(&value, field, size);
  value = code_value(coder, value, UINT64_MAX >> (64 - 8 * size));
  if (!coder->out) memcpy(field, &value, size);
}
#define CODER_NUMBER(coder, field) code_number(coder, &(field), sizeof(field))
void code_flag(Coder *coder, bool *flag);
// An index, or -1 for none.
void code_index(Coder *coder, int32_t *index);
void code_optional_string(Coder *coder, const char **string);
// NULL is read back as "".
void code_string(Coder *coder, const char **string);
// A VEC(uint16_t) that fits a PE's memory.
void code_word_list(Coder *coder, void *vec);
void code_record(Coder *coder, void *record, RecordCoder *fields);
void code_list(Coder *coder, void *vec, size_t item_size, RecordCoder *fields);
#define CODER_LIST(coder, vec, fields) code_list(coder, &(vec), sizeof(__typeof__(*(vec).items)), fields)
