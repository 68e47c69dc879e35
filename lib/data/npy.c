// A .npy file is a magic string, a version, the length of a header, the header (a Python dictionary with
// the keys descr, fortran_order and shape), and then the values.
#include "data/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";

enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_OFFSET = MAGIC_BYTES + 2, VALUES_ALIGNMENT = 64 };
enum { LONGEST_PREFIX = LENGTH_OFFSET + sizeof(uint32_t) };

static const struct {
  const char *code, *name;
} numpy_types[] = {
    [TYPE_I16] = {"i2", "int16"}, [TYPE_U16] = {"u2", "uint16"}, [TYPE_F16] = {"f2", "float16"},
    [TYPE_I32] = {"i4", "int32"}, [TYPE_U32] = {"u4", "uint32"}, [TYPE_F32] = {"f4", "float32"},
};

// Zeroed if nothing is wrong.
typedef struct HeaderProblem {
  DiagnosticCode code;
  const char *text;
} HeaderProblem;

const char *npy_type_name(ScalarType type) {
  return numpy_types[type].name;
}

bool npy_has_magic(const void *bytes, size_t length) {
  return length >= MAGIC_BYTES && memcmp(bytes, magic, MAGIC_BYTES) == 0;
}

static const char *skip_spaces(const char *text) {
  return text + strspn(text, " \t\n");
}

// What follows `'key':`, or "".
static const char *value_of(const char *dictionary, const char *key) {
  for (const char *at = strstr(dictionary, key); at; at = strstr(at + 1, key)) {
    const char *end = at + strlen(key);
    if (*end != '\'' && *end != '"') continue;
    end = skip_spaces(end + 1);
    if (*end == ':') return skip_spaces(end + 1);
  }
  return "";
}

static bool parse_shape(NpyHeader *header, const char *text) {
  const uint64_t most_values = (uint64_t)1 << 56;
  uint64_t bound = 1;
  if (*text != '(') return false;
  for (text = skip_spaces(text + 1); *text != ')'; text = skip_spaces(text + (*text == ','))) {
    if (!isdigit((unsigned char)*text) || header->shape.rank == SHAPE_MAX_RANK - 1) return false;
    char *end;
    uint64_t size = strtoull(text, &end, 10);
    if (size > most_values / bound) return false;
    bound *= size ? size : 1;
    shape_add(&header->shape, size, 0);
    text = skip_spaces(end + (*end == 'L')); // Python 2 marked long integers
  }
  header->count = shape_count(&header->shape);
  return true;
}

static size_t dictionary_offset(const uint8_t *bytes) {
  return LENGTH_OFFSET + (bytes[MAGIC_BYTES] == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
}

uint64_t npy_header_bytes(const uint8_t *bytes, size_t length) {
  if (length < LONGEST_PREFIX || !npy_has_magic(bytes, length)) return LONGEST_PREFIX;
  uint32_t dictionary_bytes = 0;
  memcpy(&dictionary_bytes, bytes + LENGTH_OFFSET, dictionary_offset(bytes) - LENGTH_OFFSET);
  return dictionary_offset(bytes) + dictionary_bytes;
}

static HeaderProblem parse_header(NpyHeader *header, Arena *arena, const uint8_t *bytes, size_t length) {
  if (length >= 2 && memcmp(bytes, "PK", 2) == 0)
    return (HeaderProblem){CODE_NOT_A_NUMPY_ARRAY,
                           "not a NumPy array: it is a zip archive, as numpy.savez writes; use numpy.save"};
  if (!npy_has_magic(bytes, length))
    return (HeaderProblem){
        CODE_NOT_A_NUMPY_ARRAY,
        "not a NumPy array: write it with numpy.save, or give raw data a name that does not end in .npy"};
  const HeaderProblem truncated = {CODE_TRUNCATED_FILE, "truncated NumPy file: it ends inside its header"};
  if (length < LONGEST_PREFIX) return truncated;
  if (bytes[MAGIC_BYTES] > 3)
    return (HeaderProblem){CODE_NEWER_VERSION, "the NumPy file is of a newer version than 3"};
  header->values_offset = npy_header_bytes(bytes, length);
  if (header->values_offset > length) return truncated;
  size_t start = dictionary_offset(bytes);
  const char *dictionary = arena_strndup(arena, (const char *)bytes + start, header->values_offset - start);
  const char *descr = value_of(dictionary, "descr"), *order = value_of(dictionary, "fortran_order");
  if (*descr == '\'' || *descr == '"')
    header->descr = arena_strndup(arena, descr + 1, strcspn(descr + 1, "'\""));
  if (*descr == '[') header->descr = "";
  header->fortran_order = string_starts_with(order, "True");
  if (header->descr && (header->fortran_order || string_starts_with(order, "False")) &&
      parse_shape(header, value_of(dictionary, "shape")))
    return (HeaderProblem){0};
  return (HeaderProblem){CODE_CORRUPT_FILE,
                         "corrupt NumPy file: its header has no valid descr, fortran_order and shape"};
}

static const char *without_byte_order(const char *descr) {
  return *descr && strchr("<>=|", *descr) ? descr + 1 : descr;
}

static const char *describe_type(Arena *arena, const char *descr) {
  static const char *const kinds[] = {"float", "int", "uint", "complex"};
  const char *code = without_byte_order(descr);
  int64_t size;
  if (!*descr) return "a structured type";
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (*code == *kinds[i] && string_to_integer(code + 1, &size) && size > 0 && size <= 32)
      return arena_printf(arena, "%s%d ('%s')", kinds[i], (int)size * 8, descr);
  return arena_printf(arena, "'%.20s'", descr);
}

void npy_order_bytes(const NpyHeader *header, uint8_t *values, size_t length) {
  size_t flip = *header->descr == '>' ? data_value_bytes(header->type) - 1 : 0;
  for (size_t i = 0; flip && i < length; i++) {
    if (i > (i ^ flip)) continue;
    uint8_t byte = values[i];
    values[i] = values[i ^ flip];
    values[i ^ flip] = byte;
  }
}

static const uint16_t *in_host_order(const NpyHeader *header, Arena *arena, const uint8_t *values,
                                     size_t length) {
  if (*header->descr == '>' || (uintptr_t)values % sizeof(uint16_t) != 0) {
    uint8_t *copy = arena_copy(arena, values, length);
    npy_order_bytes(header, copy, length);
    values = copy;
  }
  if (!header->fortran_order) return (const uint16_t *)values;
  Shape shape = header->shape;
  uint64_t value_words = (uint64_t)type_words(header->type), stride = value_words;
  for (size_t axis = 0; axis < shape.rank; axis++) {
    shape.strides[axis] = stride;
    stride *= shape.sizes[axis];
  }
  shape_add(&shape, value_words, 1);
  return shape_pack(&shape, arena, (const uint16_t *)values);
}

bool npy_read_header(NpyHeader *header, Arena *arena, Diagnostics *diagnostics, const char *path,
                     const ScalarType *type, const uint8_t *bytes, size_t length) {
  *header = (NpyHeader){0};
  HeaderProblem problem = parse_header(header, arena, bytes, length);
  if (problem.text) {
    say_file_error(diagnostics, problem.code, path, "%s", problem.text);
    return false;
  }
  for (header->type = TYPE_I16; header->type < COUNT_OF(numpy_types); header->type++)
    if (string_equal(without_byte_order(header->descr), numpy_types[header->type].code) &&
        (!type || *type == header->type))
      return true;
  if (type)
    say_file_error(diagnostics, CODE_WRONG_TYPE, path,
                   "wrong type: expected %s (%s), found %s; convert it with astype('%s')",
                   npy_type_name(*type), type_name(*type), describe_type(arena, header->descr),
                   npy_type_name(*type));
  else
    say_file_error(
        diagnostics, CODE_WRONG_TYPE, path,
        "wrong type: expected integers or floats of 16 or 32 bits, found %s; convert it with astype",
        describe_type(arena, header->descr));
  return false;
}

bool npy_check_size(const NpyHeader *header, Arena *arena, Diagnostics *diagnostics, const char *path,
                    uint64_t found) {
  uint64_t wanted = header->count * data_value_bytes(header->type);
  if (found == wanted) return true;
  say_file_error(diagnostics, found < wanted ? CODE_TRUNCATED_FILE : CODE_CORRUPT_FILE, path,
                 "%s NumPy file: wrong size: its shape %s takes %" PRIu64 " bytes, and it has %" PRIu64,
                 found < wanted ? "truncated" : "corrupt", shape_string(&header->shape, arena), wanted,
                 found);
  return false;
}

bool npy_parse(Data *data, Arena *arena, Diagnostics *diagnostics, const char *path, ScalarType type,
               const uint8_t *bytes, size_t length) {
  NpyHeader header;
  if (!npy_read_header(&header, arena, diagnostics, path, &type, bytes, length)) return false;
  size_t found = length - header.values_offset;
  if (!npy_check_size(&header, arena, diagnostics, path, found)) return false;
  *data = (Data){.words = in_host_order(&header, arena, bytes + header.values_offset, found),
                 .bytes = found,
                 .shape = header.shape};
  return true;
}

void npy_write_header(const DataArray *array, FILE *stream) {
  Arena arena = {0};
  const char *dictionary = arena_printf(&arena, "{'descr': '<%s', 'fortran_order': False, 'shape': %s, }",
                                        numpy_types[array->type].code, shape_string(&array->shape, &arena));
  int start = LENGTH_OFFSET + sizeof(uint16_t);
  int length =
      (start + (int)strlen(dictionary) + VALUES_ALIGNMENT) / VALUES_ALIGNMENT * VALUES_ALIGNMENT - start;
  fprintf(stream, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xff, length >> 8, length - 1, dictionary);
  arena_free(&arena);
}
