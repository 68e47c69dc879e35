// Reading a kernel's interface, from a handler file or from its machine code.
#include "driver/interface.h"

#include "base/file.h"
#include "base/text.h"

#include <jansson.h>
#include <string.h>

typedef struct Reader {
  Paint *paint;
  const char *bad_field; // the first that is missing or out of range
} Reader;

static const char *read_name(Reader *reader, const json_t *string, const char *field) {
  const char *text = json_string_value(string);
  if (!text && !reader->bad_field) reader->bad_field = field;
  return text ? paint_name(reader->paint, text, strlen(text)) : "";
}

// NO_INDEX if it is absent or null.
static int read_number(Reader *reader, const json_t *object, const char *field, int low, int high) {
  const json_t *number = json_object_get(object, field);
  if (!number || json_is_null(number)) return NO_INDEX;
  json_int_t value = json_integer_value(number);
  if (json_is_integer(number) && value >= low && value <= high) return (int)value;
  if (!reader->bad_field) reader->bad_field = field;
  return NO_INDEX;
}

static Place read_place(Reader *reader, const json_t *object, const char *field) {
  const json_t *place = json_object_get(object, field);
  if (!json_is_object(place)) return (Place){0};
  const char *file = json_string_value(json_object_get(place, "file"));
  return (Place){file ? arena_strdup(reader->paint->arena, file) : "",
                 read_number(reader, place, "line", 0, INT32_MAX),
                 read_number(reader, place, "column", 0, INT32_MAX)};
}

static Handler read_handler(Reader *reader, const json_t *object) {
  Handler handler = {.name = read_name(reader, json_object_get(object, "name"), "name"),
                     .id = read_number(reader, object, "id", TASK_FIRST_NAMED, TASK_COUNT - 1),
                     .index = read_number(reader, object, "index", 0, 1),
                     .scale = read_number(reader, object, "scale", 0, UINT16_MAX),
                     .at = read_place(reader, object, "at")};
  const json_t *types = json_object_get(object, "types");
  for (size_t i = 0; i < json_array_size(types); i++)
    VEC_PUSH(reader->paint->arena, handler.types, read_name(reader, json_array_get(types, i), "types"));
  if (string_equal(handler.name, "wavelet"))
    handler.id = NO_INDEX;
  else if (handler.id == NO_INDEX && !reader->bad_field)
    reader->bad_field = "id";
  return handler;
}

static Socket read_socket(Reader *reader, const json_t *object) {
  Socket socket = {.name = read_name(reader, json_object_get(object, "name"), "name"),
                   .color = read_number(reader, object, "color", 0, COLOR_COUNT - 1),
                   .used = json_is_true(json_object_get(object, "used")),
                   .has_calls = json_array_size(json_object_get(object, "calls")) > 0,
                   .at = read_place(reader, object, "at"),
                   .sends = read_place(reader, object, "sends"),
                   .plain_send = read_place(reader, object, "plain_send"),
                   .packed_send = read_place(reader, object, "packed_send"),
                   .receives = read_place(reader, object, "receives"),
                   .plain_receive = read_place(reader, object, "plain_receive"),
                   .dispatch = read_place(reader, object, "dispatch")};
  const json_t *handlers = json_object_get(object, "handlers");
  for (size_t i = 0; i < json_array_size(handlers); i++)
    VEC_PUSH(reader->paint->arena, socket.handlers, read_handler(reader, json_array_get(handlers, i)));
  return socket;
}

static Interface read_interface(Reader *reader, const json_t *root) {
  Arena *arena = reader->paint->arena;
  Interface interface = {.routes_at_run_time = json_is_true(json_object_get(root, "routes_at_run_time"))};
  if (json_integer_value(json_object_get(root, "version")) != 1) reader->bad_field = "version";
  const json_t *files = json_object_get(root, "files"), *parameters = json_object_get(root, "params"),
               *sockets = json_object_get(root, "sockets");
  for (size_t i = 0; i < json_array_size(files); i++)
    if (json_is_string(json_array_get(files, i)))
      paint_add_input(reader->paint, json_string_value(json_array_get(files, i)));
  for (size_t i = 0; i < json_array_size(parameters); i++) {
    const json_t *object = json_array_get(parameters, i);
    bool has_value =
        json_is_true(json_object_get(object, "bound")) || json_is_true(json_object_get(object, "default"));
    VEC_PUSH(arena, interface.parameters,
             (Parameter){read_name(reader, json_object_get(object, "name"), "name"), has_value,
                         read_place(reader, object, "at")});
  }
  for (size_t i = 0; i < json_array_size(sockets); i++)
    VEC_PUSH(arena, interface.sockets, read_socket(reader, json_array_get(sockets, i)));
  return interface;
}

bool interface_read(Paint *paint, Interface *interface, const char *path) {
  json_error_t error;
  json_t *root = json_load_file(path, 0, &error);
  if (!root) {
    diag_file_error(paint->diagnostics, path, "bad handler file: line %d: %s", error.line, error.text);
    return false;
  }
  Reader reader = {.paint = paint};
  *interface = read_interface(&reader, root);
  json_decref(root);
  if (reader.bad_field)
    diag_file_error(paint->diagnostics, path, "bad handler file: `%s` is missing or out of range",
                    reader.bad_field);
  return !reader.bad_field;
}

static Socket *socket_named(Arena *arena, Interface *interface, const char *name) {
  VEC_EACH (socket, interface->sockets)
    if (string_equal(socket->name, name)) return socket;
  VEC_PUSH(arena, interface->sockets, (Socket){.name = name});
  return &interface->sockets.items[interface->sockets.count - 1];
}

static bool places_routes(const Kernel *kernel) {
  VEC_EACH (symbol, kernel->symbols)
    if (window_overlaps_routing(symbol->address, symbol_words(symbol))) return true;
  return false;
}

// A control wavelet starts its task from any input queue, so each input socket offers every named handler.
static void add_named_handlers(Arena *arena, Socket *socket, const Kernel *kernel) {
  VEC_EACH (block, kernel->blocks) {
    if (block->task < TASK_FIRST_NAMED) continue;
    const char *last_part = strrchr(block->name, '_'), *name = last_part ? last_part + 1 : block->name;
    VEC_PUSH(arena, socket->handlers,
             (Handler){.name = block->handler ? block->handler : name,
                       .id = block->task,
                       .index = NO_INDEX,
                       .scale = NO_INDEX,
                       .at = socket->at});
  }
}

Interface interface_of_kernel(Arena *arena, const Kernel *kernel, const char *listing) {
  Interface interface = {.routes_at_run_time = places_routes(kernel)};
  VEC_EACH (queue, kernel->queues) {
    Socket *socket = socket_named(arena, &interface, queue->socket);
    socket->color = queue->color;
    socket->at = (Place){listing, 1, 1};
    if (queue->output) {
      socket->sends = socket->at;
    } else if (!socket->receives.file) {
      socket->receives = socket->plain_receive = socket->at;
      add_named_handlers(arena, socket, kernel);
    }
  }
  return interface;
}

void interface_summarize(Interface *interface) {
  VEC_EACH (socket, interface->sockets) {
    if (socket->color == NO_INDEX) continue;
    uint32_t bit = 1U << socket->color;
    if (socket->sends.file) interface->send_colors |= bit;
    if (socket->receives.file) interface->receive_colors |= bit;
    if (socket->handlers.count) interface->dispatch_colors |= bit;
  }
}

const char *handler_signature(Arena *arena, const Handler *handler) {
  Text text = {.arena = arena};
  text_printf(&text, "%s(", handler->name);
  VEC_EACH (type, handler->types) text_printf(&text, "%s%s", type == handler->types.items ? "" : ", ", *type);
  text_add(&text, ")");
  return text_string(&text);
}

const Source *kernel_source(Paint *paint, const char *path) {
  Source *source = table_find(&paint->kernel_sources, path);
  if (source || !file_exists(path)) return source;
  Diagnostics silent = {0};
  path = arena_strdup(paint->arena, path);
  source = source_read(paint->arena, &silent, path, (Location){0});
  if (source) table_set(paint->arena, &paint->kernel_sources, path, source);
  return source;
}

Location place_location(Paint *paint, Place place) {
  const Source *source = place.file && place.line > 0 ? kernel_source(paint, place.file) : NULL;
  return source ? source_location(source, place.line, place.column) : (Location){0};
}
