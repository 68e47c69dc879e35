// The fields of the handler files, in the order in which files hold them. One description reads and writes
// both forms. A reader skips keys that it does not know, so a field may be added; list it in
// docs/handler-files.md.
#include "handlers/files.h"

#include "handlers/coder.h"

#include <string.h>

enum { VERSION = 1 };

static bool is_agreed(const FieldCoder *coder) {
  return coder->form == HANDLERS_AGREED;
}

// Sources are read in NFC, so names are compared in it.
static void code_name(FieldCoder *coder, const char **name) {
  field_string(coder, "name", name);
  coder_require(coder, *name, "name", "each socket and handler needs a name");
  if (!coder->is_writing) *name = *name ? string_nfc(coder->arena, *name, strlen(*name)) : "";
}

static void code_number(FieldCoder *coder, const char *key, int *number, int low, int high) {
  coder_require(coder, field_number(coder, key, number, low, high), key,
                "an id, index or scale is out of range");
}

static void code_path(FieldCoder *coder, void *record) {
  field_string(coder, NULL, (const char **)record);
}

static void code_place_fields(FieldCoder *coder, void *record) {
  FilePlace *place = record;
  field_string(coder, "file", &place->file);
  if (!place->file) place->file = "";
  code_number(coder, "line", &place->line, 0, INT32_MAX);
  code_number(coder, "column", &place->column, 0, INT32_MAX);
}

static void code_place(FieldCoder *coder, const char *key, FilePlace *place) {
  HandlerFileProblem before = coder->problem;
  field_object(coder, key, place, place->file, code_place_fields);
  // An agreed place serves only notes, so a bad one does no harm.
  if (is_agreed(coder))
    coder->problem = before;
  else
    field_null_if_absent(coder, key);
}

// False if what is read names no type.
static bool code_type_name(FieldCoder *coder, const char *key, ScalarType *type) {
  const char *name = type_name(*type);
  field_string(coder, key, &name);
  return name && type_from_name(name, type);
}

static void code_type(FieldCoder *coder, void *record) {
  coder_require(coder, code_type_name(coder, NULL, record), "types", "a handler has an unknown type");
}

static void code_carried_type(FieldCoder *coder, void *record) {
  CarriedType *carried = record;
  coder_require(coder, code_type_name(coder, "type", &carried->type), "type",
                "a socket carries an unknown type");
  field_flag(coder, "explicit", &carried->is_explicit);
  code_place(coder, "at", &carried->at);
}

static bool may_have_index(const Signature *signature) {
  const ScalarType *types = signature->types.items;
  return is_data_handler(signature->name) && signature->scale != NO_INDEX && signature->types.count == 2 &&
         type_words(types[0]) == 1 && type_words(types[1]) == 1;
}

static void code_signature(FieldCoder *coder, void *record) {
  Signature *signature = record;
  code_name(coder, &signature->name);
  coder_require(coder, FIELD_LIST(coder, "types", signature->types, code_type) || !is_agreed(coder), "types",
                "each handler needs a list of types");
  code_number(coder, "id", &signature->id, TASK_FIRST_NAMED, TASK_COUNT - 1);
  code_number(coder, "index", &signature->index, 0, 1);
  code_number(coder, "scale", &signature->scale, 1, INT16_MAX);
  code_place(coder, "at", &signature->at);
  if (coder->is_writing) return;
  if (is_data_handler(signature->name))
    signature->id = NO_INDEX;
  else
    coder_require(coder, signature->id != NO_INDEX, "id", "a named handler needs an id");
  coder_require(coder, !is_agreed(coder) || signature->index == NO_INDEX || may_have_index(signature),
                "index", "an index needs a scale, and a wavelet handler of two 16-bit arguments");
}

static void code_signatures(FieldCoder *coder, const char *key, Signatures *signatures) {
  bool is_list = FIELD_LIST(coder, key, *signatures, code_signature);
  coder_require(coder, is_list || !is_agreed(coder) || !json_object_get(coder->value, key), key,
                "handlers come in lists");
}

// A reader only counts the calls, so it refuses none.
static void code_call(FieldCoder *coder, void *record) {
  HandlerCall *call = record;
  if (!coder->is_writing) return;
  field_string(coder, "name", &call->name);
  code_number(coder, "arguments", &call->arguments, 0, INT32_MAX);
  code_place(coder, "at", &call->at);
}

static void code_doubtful_call(FieldCoder *coder, void *record) {
  DoubtfulCall *call = record;
  code_name(coder, &call->name);
  code_place(coder, "plain_send", &call->plain_send);
  code_place(coder, "packed_send", &call->packed_send);
}

static void code_offered_socket(FieldCoder *coder, void *record) {
  SocketFacts *socket = record;
  code_name(coder, &socket->name);
  code_number(coder, "color", &socket->color, 0, COLOR_COUNT - 1);
  field_null_if_absent(coder, "color");
  if (socket->type || !coder->is_writing) field_string(coder, "type", &socket->type);
  field_flag(coder, "used", &socket->used);
  code_place(coder, "at", &socket->at);
  code_place(coder, "sends", &socket->sends);
  code_place(coder, "plain_send", &socket->plain_send);
  code_place(coder, "packed_send", &socket->packed_send);
  code_place(coder, "receives", &socket->receives);
  code_place(coder, "plain_receive", &socket->plain_receive);
  code_place(coder, "dispatch", &socket->dispatch);
  field_flag(coder, "sends_guarded", &socket->sends_guarded);
  field_flag(coder, "receives_guarded", &socket->receives_guarded);
  FIELD_LIST(coder, "sent_types", socket->sent_types, code_carried_type);
  FIELD_LIST(coder, "received_types", socket->received_types, code_carried_type);
  FIELD_LIST(coder, "calls", socket->calls, code_call);
  FIELD_LIST(coder, "doubtful_calls", socket->doubtful_calls, code_doubtful_call);
  code_signatures(coder, "handlers", &socket->handlers);
}

static void code_agreed_socket(FieldCoder *coder, void *record) {
  SocketFacts *socket = record;
  code_name(coder, &socket->name);
  code_signatures(coder, "handlers", &socket->handlers);
  code_signatures(coder, "reaches", &socket->reaches);
  FIELD_LIST(coder, "casts", socket->casts, code_type);
}

static void code_parameter(FieldCoder *coder, void *record) {
  ParamFacts *parameter = record;
  code_name(coder, &parameter->name);
  field_string(coder, "type", &parameter->type);
  field_flag(coder, "bound", &parameter->bound);
  field_flag(coder, "default", &parameter->has_default);
  code_place(coder, "at", &parameter->at);
}

static void code_interface(FieldCoder *coder, Interface *interface) {
  static const char essentials[] = "it needs \"version\": 1 and a list of sockets";
  int version = VERSION;
  field_number(coder, "version", &version, 0, INT32_MAX);
  coder_require(coder, version <= VERSION, "version", "it is of a newer version than 1");
  coder_require(coder, version == VERSION, "version", essentials);
  if (is_agreed(coder)) {
    coder_require(coder, FIELD_LIST(coder, "sockets", interface->sockets, code_agreed_socket), "sockets",
                  essentials);
    return;
  }
  field_string(coder, "kernel", &interface->kernel);
  field_flag(coder, "complete", &interface->complete);
  FIELD_LIST(coder, "files", interface->files, code_path);
  field_flag(coder, "routes_at_run_time", &interface->routes_at_run_time);
  FIELD_LIST(coder, "params", interface->parameters, code_parameter);
  FIELD_LIST(coder, "sockets", interface->sockets, code_offered_socket);
}

const char *handler_file_write(Arena *arena, HandlerFileForm form, const Interface *interface) {
  FieldCoder coder = {.arena = arena, .form = form, .is_writing = true, .value = json_object()};
  Interface fields = *interface;
  code_interface(&coder, &fields);
  size_t flags = JSON_INDENT(form == HANDLERS_AGREED ? 1 : 2),
         length = json_dumpb(coder.value, NULL, 0, flags);
  char *text = arena_alloc(arena, length + sizeof "\n");
  json_dumpb(coder.value, text, length, flags);
  text[length] = '\n';
  json_decref(coder.value);
  return coder.problem.key ? NULL : text;
}

HandlerFileProblem handler_file_read(Arena *arena, HandlerFileForm form, json_t *root, Interface *interface) {
  FieldCoder coder = {.arena = arena, .form = form, .value = root};
  *interface = (Interface){0};
  code_interface(&coder, interface);
  return coder.problem;
}
