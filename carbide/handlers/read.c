// Reads the file of `rpco=`.
#include "handlers/interface.h"

#include <jansson.h>

typedef struct Reader {
  Unit *unit;
  const char *problem; // the first
  Table sources;
} Reader;

static bool require(Reader *reader, bool holds, const char *what) {
  if (!holds && !reader->problem) reader->problem = what;
  return holds;
}

static const char *read_name(Reader *reader, const json_t *object) {
  const char *name = json_string_value(json_object_get(object, "name"));
  return require(reader, name, "each socket and handler needs a name")
             ? arena_strdup(reader->unit->arena, name)
             : "";
}

static int read_number(Reader *reader, const json_t *object, const char *key, int low, int high) {
  const json_t *value = json_object_get(object, key);
  if (!value || json_is_null(value)) return NO_INDEX;
  json_int_t number = json_integer_value(value);
  bool fits = json_is_integer(value) && number >= low && number <= high;
  return require(reader, fits, "an id, index or scale is out of range") ? (int)number : NO_INDEX;
}

// The place serves only notes, so one in a file that cannot be read is nowhere.
static Location read_place(Reader *reader, const json_t *object) {
  const char *path = json_string_value(json_object_get(object, "file"));
  json_int_t line = json_integer_value(json_object_get(object, "line"));
  json_int_t column = json_integer_value(json_object_get(object, "column"));
  if (!path || !string_ends_with(path, ".w")) return (Location){0};
  Source *source = table_find(&reader->sources, path);
  if (!source) {
    Diagnostics silent = {0};
    source =
        source_read(reader->unit->arena, &silent, arena_strdup(reader->unit->arena, path), (Location){0});
    table_set(reader->unit->arena, &reader->sources, path, source);
  }
  return source ? source_location(source, (int)line, (int)column) : (Location){0};
}

static Signature *read_signature(Reader *reader, const json_t *object) {
  Signature *signature = ARENA_NEW(reader->unit->arena, Signature);
  signature->name = read_name(reader, object);
  signature->at = read_place(reader, json_object_get(object, "at"));
  const json_t *types = json_object_get(object, "types");
  require(reader, json_is_array(types), "each handler needs a list of types");
  int words = 0;
  for (size_t i = 0; i < json_array_size(types); i++) {
    const char *name = json_string_value(json_array_get(types, i));
    ScalarType type = TYPE_I16;
    require(reader, name && type_from_name(name, &type), "a handler has an unknown type");
    VEC_PUSH(reader->unit->arena, signature->types, type);
    words += type_words(type);
  }
  signature->id = read_number(reader, object, "id", TASK_FIRST_NAMED, TASK_COUNT - 1);
  signature->index = read_number(reader, object, "index", 0, 1);
  signature->scale = read_number(reader, object, "scale", 1, INT16_MAX);
  bool is_data = is_data_handler(signature->name);
  require(reader, is_data || signature->id != NO_INDEX, "a named handler needs an id");
  require(reader,
          signature->index == NO_INDEX ||
              (is_data && signature->scale != NO_INDEX && signature->types.count == 2 && words == 2),
          "an index needs a scale, and a wavelet handler of two 16-bit arguments");
  return signature;
}

static Signatures read_signatures(Reader *reader, const json_t *list) {
  Signatures signatures = {0};
  require(reader, !list || json_is_array(list), "handlers come in lists");
  for (size_t i = 0; i < json_array_size(list); i++)
    VEC_PUSH(reader->unit->arena, signatures, read_signature(reader, json_array_get(list, i)));
  return signatures;
}

bool interface_read(Interface *interface, Unit *unit, const Source *source) {
  json_error_t error;
  json_t *root = json_loadb(source->text, source->length, 0, &error);
  if (!root) {
    diag_error(unit->diagnostics, source_location(source, error.line, error.column), "syntax error: %s",
               error.text);
    return false;
  }
  Reader reader = {.unit = unit};
  const json_t *sockets = json_object_get(root, "sockets");
  json_int_t version = json_integer_value(json_object_get(root, "version"));
  require(&reader, version <= 1, "it is of a newer version than 1");
  require(&reader, version == 1 && json_is_array(sockets), "it needs \"version\": 1 and a list of sockets");
  for (size_t i = 0; i < json_array_size(sockets); i++) {
    const json_t *object = json_array_get(sockets, i);
    SocketFacts *socket = ARENA_NEW(unit->arena, SocketFacts);
    socket->name = read_name(&reader, object);
    socket->handlers = read_signatures(&reader, json_object_get(object, "handlers"));
    socket->reaches = read_signatures(&reader, json_object_get(object, "reaches"));
    VEC_PUSH(unit->arena, interface->sockets, socket);
  }
  json_decref(root);
  if (reader.problem)
    diag_file_error(unit->diagnostics, source->path, "bad handler file: %s", reader.problem);
  return !reader.problem;
}
