// The fields of a JSON object. Each function writes its field or reads it, as the FieldCoder says, so one
// description of an object serves both ways. Reading goes on past a bad field, and remembers the first.
#pragma once

#include "handlers/files.h"

typedef struct FieldCoder {
  Arena *arena;
  HandlerFileForm form;
  bool is_writing;
  json_t *value; // the object that has the fields, or the item of a list
  HandlerFileProblem problem;
} FieldCoder;

typedef void ValueCoder(FieldCoder *coder, void *record);

// Unless it holds, `key` is bad for the reason `why`.
void coder_require(FieldCoder *coder, bool holds, const char *key, const char *why);

// A string that is absent reads as NULL. With no `key`, it is the item of a list.
void field_string(FieldCoder *coder, const char *key, const char **string);
// NO_INDEX stands for absent or null. False if what is read is something else outside [low, high].
bool field_number(FieldCoder *coder, const char *key, int *number, int low, int high);
void field_flag(FieldCoder *coder, const char *key, bool *flag);
// Only a record that `is_there` is written, and only an object is read.
void field_object(FieldCoder *coder, const char *key, void *record, bool is_there, ValueCoder *fields);
// False if it is absent or no list, and then it reads as empty.
bool field_list(FieldCoder *coder, const char *key, void *vec, size_t item_size, ValueCoder *item);
#define FIELD_LIST(coder, key, vec, item)                                                                    \
  field_list(coder, key, &(vec), sizeof(__typeof__(*(vec).items)), item)
// Writes null where the fields above would write nothing.
void field_null_if_absent(FieldCoder *coder, const char *key);
