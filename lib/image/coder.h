// The encoding of an image's tables. Each function writes its field or reads it, as the Coder says, so one
// description of a table serves both ways. A field past the end of its record reads as zero or empty, and
// bytes left over in a record are skipped: that is how the format grows.
#pragma once

#include "base/text.h"

typedef struct Coder {
  Text *out; // NULL when reading
  Arena *arena;
  const uint8_t *next, *end; // what is left of the record being read
  bool failed;
} Coder;

typedef void RecordCoder(Coder *coder, void *record);

// An unsigned integer or an enum of `size` bytes.
void code_number(Coder *coder, void *field, size_t size);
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
