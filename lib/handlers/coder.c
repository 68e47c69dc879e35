// Each kind of field, to and from jansson's values.
#include "handlers/coder.h"

#include <string.h>

void coder_require(FieldCoder *coder, bool holds, const char *key, const char *why) {
  if (!holds && !coder->problem.key) coder->problem = (HandlerFileProblem){key, why};
}

static json_t *get(const FieldCoder *coder, const char *key) {
  return key ? json_object_get(coder->value, key) : coder->value;
}

static void put(FieldCoder *coder, const char *key, json_t *value) {
  if (key) {
    json_object_set_new(coder->value, key, value);
    return;
  }
  json_decref(coder->value);
  coder->value = value;
}

void field_string(FieldCoder *coder, const char *key, const char **string) {
  if (coder->is_writing) {
    json_t *value = json_string(*string);
    coder_require(coder, value, key ? key : "", "it is not UTF-8");
    put(coder, key, value);
    return;
  }
  const char *text = json_string_value(get(coder, key));
  *string = text ? arena_strdup(coder->arena, text) : NULL;
}

bool field_number(FieldCoder *coder, const char *key, int *number, int low, int high) {
  if (coder->is_writing) {
    if (*number != NO_INDEX) put(coder, key, json_integer(*number));
    return true;
  }
  const json_t *value = get(coder, key);
  bool fits = json_is_integer(value) && json_integer_value(value) >= low && json_integer_value(value) <= high;
  *number = fits ? (int)json_integer_value(value) : NO_INDEX;
  return fits || !value || json_is_null(value);
}

void field_flag(FieldCoder *coder, const char *key, bool *flag) {
  if (coder->is_writing)
    put(coder, key, json_boolean(*flag));
  else
    *flag = json_is_true(get(coder, key));
}

// Returns the value, which is new if it was written.
static json_t *code_inner(FieldCoder *coder, json_t *value, void *record, ValueCoder *code) {
  json_t *outer = coder->value;
  coder->value = value;
  code(coder, record);
  value = coder->value;
  coder->value = outer;
  return value;
}

void field_object(FieldCoder *coder, const char *key, void *record, bool is_there, ValueCoder *fields) {
  if (!(coder->is_writing ? is_there : json_is_object(get(coder, key)))) return;
  if (coder->is_writing)
    put(coder, key, code_inner(coder, json_object(), record, fields));
  else
    code_inner(coder, get(coder, key), record, fields);
}

bool field_list(FieldCoder *coder, const char *key, void *vec, size_t item_size, ValueCoder *item) {
  // Every VEC has this layout.
  VEC(char) list;
  memcpy(&list, vec, sizeof list);
  if (coder->is_writing) {
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++)
      json_array_append_new(array, code_inner(coder, json_object(), list.items + i * item_size, item));
    put(coder, key, array);
    return true;
  }
  const json_t *array = get(coder, key);
  list.count = list.capacity = json_array_size(array);
  list.items = arena_alloc(coder->arena, list.count * item_size);
  for (size_t i = 0; i < list.count; i++)
    code_inner(coder, json_array_get(array, i), list.items + i * item_size, item);
  memcpy(vec, &list, sizeof list);
  return json_is_array(array);
}

void field_null_if_absent(FieldCoder *coder, const char *key) {
  if (coder->is_writing && !get(coder, key)) put(coder, key, json_null());
}
