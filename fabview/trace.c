// The key `trace`: slices and hops, packed. A trace is too large to hold as a tree, so it is read an event
// at a time.
#include "base/table.h"
#include "input.h"
#include "isa/trace_threads.h"
#include "pack.h"

#include <string.h>

// As page/trace.js numbers them.
typedef enum SliceKind { SLICE_TASK, SLICE_TRANSFER, SLICE_RECEIVING, SLICE_SENDING } SliceKind;

typedef struct TraceReader {
  Input input;
  const char *start, *next, *end;
  json_t *heading, *names;
  Table name_indexes;
  Text slices; // each is: tile, thread, kind, start, cycles, name, address
  Text hops;   // each is: tile, color, port, cycle
  json_int_t last_process;
} TraceReader;

// ---- Events

static size_t name_index(TraceReader *reader, const char *name) {
  Arena *arena = reader->input.view->arena;
  size_t *index = table_find(&reader->name_indexes, name);
  if (index) return *index;
  index = ARENA_NEW(arena, size_t);
  *index = json_array_size(reader->names);
  table_set(arena, &reader->name_indexes, name, index);
  json_array_append_new(reader->names, string_of(name));
  return *index;
}

static uint64_t event_tile(TraceReader *reader, const json_t *event) {
  json_int_t process = input_number(&reader->input, event, "pid", FABRIC_MAX_TILES);
  if (process == 0) input_fail(&reader->input, "\"pid\" is 0, which is no tile");
  if (process > reader->last_process) reader->last_process = process;
  return trace_tile_of((uint64_t)process);
}

static void add_slice(TraceReader *reader, const json_t *event, const char *category) {
  Input *input = &reader->input;
  const char *name = input_string(input, event, "name");
  SliceKind kind = string_equal(category, "task")       ? SLICE_TASK
                   : string_equal(category, "transfer") ? SLICE_TRANSFER
                   : string_equal(name, "wait to send") ? SLICE_SENDING
                                                        : SLICE_RECEIVING;
  Text *slices = &reader->slices;
  pack_number(slices, event_tile(reader, event));
  pack_number(slices, trace_thread_of((uint64_t)input_number(input, event, "tid", MAX_COUNT)));
  pack_number(slices, kind);
  pack_number(slices, (uint64_t)input_number(input, event, "ts", MAX_COUNT));
  pack_number(slices, (uint64_t)input_number(input, event, "dur", MAX_COUNT));
  pack_number(slices, name_index(reader, name));
  pack_number(slices, (uint64_t)input_number(input, json_object_get(event, "args"), "address", UINT16_MAX));
}

static void add_hop(TraceReader *reader, const json_t *event) {
  Input *input = &reader->input;
  const json_t *arguments = json_object_get(event, "args");
  pack_number(&reader->hops, event_tile(reader, event));
  pack_number(&reader->hops, (uint64_t)input_number(input, arguments, "color", COLOR_COUNT - 1));
  pack_number(&reader->hops, input_port(input, arguments, "port"));
  pack_number(&reader->hops, (uint64_t)input_number(input, event, "ts", MAX_COUNT));
}

static void add_event(TraceReader *reader, const json_t *event) {
  const char *category = json_string_value(json_object_get(event, "cat"));
  if (string_equal(category, "hop")) add_hop(reader, event);
  if (string_equal(category, "task") || string_equal(category, "transfer") || string_equal(category, "wait"))
    add_slice(reader, event, category);
}

// ---- The file's outer object and its list of events

static void fail_syntax(TraceReader *reader) {
  size_t line = 1;
  for (const char *c = reader->start; c < reader->next; c++) line += *c == '\n';
  input_fail(&reader->input, "it is not JSON, or is cut short, at line %zu", line);
}

static void skip_blanks(TraceReader *reader) {
  while (reader->next < reader->end && *reader->next && strchr(" \t\r\n", *reader->next)) reader->next++;
}

static bool accept(TraceReader *reader, char mark) {
  skip_blanks(reader);
  bool found = !reader->input.failed && reader->next < reader->end && *reader->next == mark;
  reader->next += found;
  return found;
}

static void expect(TraceReader *reader, char mark) {
  if (!accept(reader, mark)) fail_syntax(reader);
}

static json_t *read_value(TraceReader *reader) {
  json_error_t error;
  json_t *value = json_loadb(reader->next, (size_t)(reader->end - reader->next),
                             JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
  if (value)
    reader->next += error.position;
  else
    fail_syntax(reader);
  return value;
}

static void read_events(TraceReader *reader) {
  expect(reader, '[');
  if (accept(reader, ']')) return;
  do {
    skip_blanks(reader);
    json_t *event = read_value(reader);
    add_event(reader, event);
    json_decref(event);
  } while (accept(reader, ','));
  expect(reader, ']');
}

static void read_member(TraceReader *reader) {
  json_t *key = read_value(reader);
  expect(reader, ':');
  if (string_equal(json_string_value(key), "traceEvents")) {
    read_events(reader);
  } else if (string_equal(json_string_value(key), "otherData") && !reader->heading) {
    reader->heading = read_value(reader);
  } else {
    json_decref(read_value(reader));
  }
  json_decref(key);
}

static void read_file(TraceReader *reader) {
  expect(reader, '{');
  if (!accept(reader, '}')) {
    do read_member(reader);
    while (accept(reader, ','));
    expect(reader, '}');
  }
  skip_blanks(reader);
  if (reader->next != reader->end) fail_syntax(reader);
}

static json_t *trace_of(TraceReader *reader) {
  Input *input = &reader->input;
  if (reader->last_process > (json_int_t)view_tile_count(input->view))
    input_fail(input, "it has tiles that the fabric lacks");
  int x = 0, y = 0, width = 0, height = 0;
  if (json_unpack(reader->heading, "{s[iiii]}", "tiles", &x, &y, &width, &height))
    input_fail(input, "\"tiles\" must be a list of four numbers");
  json_int_t to = input_number(input, reader->heading, "to", MAX_COUNT);
  const Machine *machine = machine_find(input->view->image->arch);
  return json_pack("{sI sI sb s{si si si si} si sO ss ss}", "from",
                   input_number(input, reader->heading, "from", to), "to", to, "truncated",
                   json_is_true(json_object_get(reader->heading, "truncated")), "area", "x", x, "y", y,
                   "width", width, "height", height, "hopCycles", machine ? machine->hop.latency : 1, "names",
                   reader->names, "slices", text_string(&reader->slices), "hops", text_string(&reader->hops));
}

bool add_trace(View *view, const char *path, const char *bytes, size_t length) {
  TraceReader reader = {.input = {view, path, "trace", false},
                        .start = bytes,
                        .next = bytes,
                        .end = bytes + length,
                        .names = json_array(),
                        .slices.arena = view->arena,
                        .hops.arena = view->arena};
  read_file(&reader);
  if (!reader.input.failed && input_check_heading(&reader.input, reader.heading))
    json_object_set_new(view->data, "trace", trace_of(&reader));
  json_decref(reader.heading);
  json_decref(reader.names);
  return !reader.input.failed;
}
