// Writes the file of `rpc=`.
#include "handlers/interface.h"

#include <jansson.h>

static json_t *place_json(Location at) {
  if (!at.source) return json_null();
  return json_pack("{s:o, s:i, s:i}", "file", json_string_nocheck(at.source->path), "line", location_line(at),
                   "column", location_column(at));
}

static json_t *signature_json(const Signature *signature) {
  json_t *types = json_array();
  VEC_EACH (type, signature->types) json_array_append_new(types, json_string(type_name(*type)));
  json_t *object = json_pack("{s:s, s:o}", "name", signature->name, "types", types);
  if (signature->id != NO_INDEX) json_object_set_new(object, "id", json_integer(signature->id));
  if (signature->index != NO_INDEX) {
    json_object_set_new(object, "index", json_integer(signature->index));
    json_object_set_new(object, "scale", json_integer(signature->scale));
  }
  json_object_set_new(object, "at", place_json(signature->at));
  return object;
}

static json_t *socket_json(const SocketFacts *socket) {
  json_t *calls = json_array(), *handlers = json_array();
  VEC_EACH (call, socket->calls) {
    json_array_append_new(calls, json_pack("{s:s, s:i, s:o}", "name", call->name, "arguments",
                                           (int)call->arguments, "at", place_json(call->at)));
  }
  VEC_EACH (handler, socket->handlers) json_array_append_new(handlers, signature_json(*handler));
  json_t *object = json_pack("{s:s, s:o, s:b}", "name", socket->name, "color",
                             socket->color == NO_INDEX ? json_null() : json_integer(socket->color), "used",
                             socket->sends.source || socket->receives.source);
  json_object_set_new(object, "at", place_json(socket->at));
  json_object_set_new(object, "sends", place_json(socket->sends));
  json_object_set_new(object, "plain_send", place_json(socket->plain_send));
  json_object_set_new(object, "packed_send", place_json(socket->packed_send));
  json_object_set_new(object, "receives", place_json(socket->receives));
  json_object_set_new(object, "plain_receive", place_json(socket->plain_receive));
  json_object_set_new(object, "dispatch", place_json(socket->dispatch));
  json_object_set_new(object, "calls", calls);
  json_object_set_new(object, "handlers", handlers);
  return object;
}

static int add_json(const char *bytes, size_t length, void *text) {
  text_add_bytes(text, bytes, length);
  return 0;
}

void interface_write(const Interface *interface, const Unit *unit, const char *kernel, Text *out) {
  json_t *files = json_array(), *params = json_array(), *sockets = json_array();
  VEC_EACH (file, unit->files) json_array_append_new(files, json_string_nocheck(file->source->path));
  VEC_EACH (param, interface->params) {
    json_array_append_new(params, json_pack("{s:s, s:s, s:b, s:b, s:o}", "name", param->name, "type",
                                            param->type, "bound", param->bound, "default", param->has_default,
                                            "at", place_json(param->at)));
  }
  VEC_EACH (socket, interface->sockets) json_array_append_new(sockets, socket_json(*socket));
  json_t *root =
      json_pack("{s:i, s:o, s:b, s:o, s:b, s:o, s:o}", "version", 1, "kernel", json_string_nocheck(kernel),
                "complete", interface->complete, "files", files, "routes_at_run_time",
                interface->routes_at_run_time, "params", params, "sockets", sockets);
  if (json_dump_callback(root, add_json, out, JSON_INDENT(2)) != 0)
    diag_error(unit->diagnostics, (Location){0},
               "invalid UTF-8 in a source file's path; rename the file or folder");
  text_add(out, "\n");
  json_decref(root);
}
