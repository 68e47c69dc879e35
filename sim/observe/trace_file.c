// Writes the events of a trace. There are millions of arrows and hops, so their names are made only once.
#include "observe/trace_file.h"

void trace_file_begin(TraceFile *file, Arena *arena, FILE *out, uint64_t byte_limit) {
  *file = (TraceFile){.json = {.out = out}, .byte_limit = byte_limit};
  for (int color = 0; color < COLOR_COUNT; color++) {
    file->arrow_names[color] = arena_printf(arena, "color %d", color);
    file->end_names[color][ARROW_TAIL] = arena_printf(arena, "send color %d", color);
    file->end_names[color][ARROW_HEAD] = arena_printf(arena, "receive color %d", color);
    file->stay_names[color] = arena_printf(arena, "color %d queued", color);
    for (Port port = PORT_L; port < PORT_NONE; port++)
      file->hop_names[color][port] = arena_printf(arena, "color %d to %c", color, port_letter(port));
  }
  json_begin_object(&file->json, NULL);
  json_begin_array(&file->json, "traceEvents");
  file->opening_bytes = file->json.bytes;
}

// The first event has no comma before it.
uint64_t trace_file_bytes(const TraceFile *file) {
  return file->json.bytes - file->opening_bytes + (file->events > 0);
}

static bool has_room(const TraceFile *file, uint64_t bytes) {
  return trace_file_bytes(file) + bytes + TRACE_END_BYTES <= file->byte_limit;
}

// NULL if the file is full.
static JsonWriter *begin_event(TraceFile *file, const char *phase) {
  if (!has_room(file, 0)) return NULL;
  file->events++;
  json_break_line(&file->json);
  json_begin_object(&file->json, NULL);
  json_put_string(&file->json, "ph", phase);
  return &file->json;
}

static void put_thread(JsonWriter *json, uint32_t tile, uint32_t thread) {
  json_put_unsigned(json, "pid", trace_pid(tile));
  json_put_unsigned(json, "tid", trace_tid(tile, thread));
}

static void put_point(JsonWriter *json, TracePoint point) {
  put_thread(json, point.tile, point.thread);
  if (point.quarter)
    json_put_real(json, "ts", (double)point.cycle + (double)point.quarter / TRACE_QUARTERS);
  else
    json_put_unsigned(json, "ts", point.cycle);
}

static void end_arguments(JsonWriter *json) {
  json_end_object(json);
  json_end_object(json);
}

static void end_with_name(JsonWriter *json, const char *name) {
  json_begin_object(json, "args");
  json_put_printable(json, "name", name);
  end_arguments(json);
}

void trace_file_name_tile(TraceFile *file, uint32_t tile, const char *name) {
  JsonWriter *json = begin_event(file, "M");
  if (!json) return;
  json_put_string(json, "name", "process_name");
  json_put_unsigned(json, "pid", trace_pid(tile));
  end_with_name(json, name);
}

static const char *thread_name(Arena *arena, uint32_t thread) {
  if (thread == TRACE_MAIN_THREAD) return "main";
  if (thread == TRACE_ROUTER_THREAD) return "router";
  return arena_printf(arena, "microthread %u", thread - TRACE_FIRST_MICROTHREAD);
}

void trace_file_name_thread(TraceFile *file, uint32_t tile, uint32_t thread) {
  JsonWriter *json = begin_event(file, "M");
  if (!json) return;
  Arena arena = {0};
  json_put_string(json, "name", "thread_name");
  put_thread(json, tile, thread);
  end_with_name(json, thread_name(&arena, thread));
  arena_free(&arena);
}

static JsonWriter *begin_slice(TraceFile *file, const char *phase, TraceSlice slice) {
  JsonWriter *json = begin_event(file, phase);
  if (!json) return NULL;
  json_put_string(json, "cat", slice.category);
  json_put_string(json, "name", slice.name);
  put_point(json, slice.start);
  return json;
}

// Leaves the arguments open.
static void put_instruction(JsonWriter *json, TraceSlice slice) {
  json_begin_object(json, "args");
  json_put_string(json, "at", slice.source_line);
  json_put_unsigned(json, "address", slice.address);
}

void trace_file_add_slice(TraceFile *file, TraceSlice slice) {
  JsonWriter *json = begin_slice(file, "X", slice);
  if (!json) return;
  json_put_unsigned(json, "dur", slice.cycles);
  put_instruction(json, slice);
  if (slice.lines.count && has_room(file, slice.lines.count * TRACE_LINE_RUN_BYTES)) {
    json_begin_array(json, "lines");
    VEC_EACH (run, slice.lines) {
      json_put_unsigned(json, NULL, run->cycles);
      json_put_unsigned(json, NULL, run->address);
    }
    json_end_array(json);
  }
  end_arguments(json);
}

void trace_file_add_wavelet(TraceFile *file, ArrowEnd end, TraceSlice slice, uint8_t color) {
  slice.category = end == ARROW_TAIL ? "send" : "receive";
  slice.name = file->end_names[color][end];
  JsonWriter *json = begin_slice(file, "X", slice);
  if (!json) return;
  json_put_real(json, "dur", 1.0 / TRACE_QUARTERS);
  put_instruction(json, slice);
  json_put_unsigned(json, "color", color);
  end_arguments(json);
}

void trace_file_add_unfinished(TraceFile *file, TraceSlice slice) {
  slice.category = "unfinished";
  JsonWriter *json = begin_slice(file, "i", slice);
  if (!json) return;
  json_put_string(json, "s", "t");
  put_instruction(json, slice);
  end_arguments(json);
}

// An instant on a router's thread, with its arguments left open.
static JsonWriter *begin_in_router(TraceFile *file, TraceSlice instant, uint8_t color) {
  JsonWriter *json = begin_slice(file, "i", instant);
  if (!json) return NULL;
  json_put_string(json, "s", "t");
  json_begin_object(json, "args");
  json_put_unsigned(json, "color", color);
  return json;
}

// The stays of a buffer overlap without nesting, so they cannot be slices.
void trace_file_add_stay(TraceFile *file, Stay stay) {
  TracePoint start = {stay.tile, TRACE_ROUTER_THREAD, .cycle = stay.start};
  JsonWriter *json =
      begin_in_router(file, (TraceSlice){"queued", file->stay_names[stay.color], .start = start}, stay.color);
  if (!json) return;
  if (stay.port != PORT_NONE) json_put_port(json, "port", stay.port);
  if (stay.end != STAYS_FOR_GOOD) json_put_unsigned(json, "cycles", stay.end - stay.start);
  end_arguments(json);
}

void trace_file_add_arrow(TraceFile *file, ArrowEnd end, TracePoint point, uint8_t color) {
  file->arrows += end == ARROW_TAIL;
  JsonWriter *json = begin_event(file, end == ARROW_TAIL ? "s" : "f");
  if (!json) return;
  // The head points to the slice that it lies in, and not to the next one.
  if (end == ARROW_HEAD) json_put_string(json, "bp", "e");
  json_put_string(json, "cat", "wavelet");
  json_put_string(json, "name", file->arrow_names[color]);
  json_put_unsigned(json, "id", file->arrows);
  put_point(json, point);
  json_end_object(json);
}

void trace_file_add_hop(TraceFile *file, TracePoint point, uint8_t color, Port port) {
  JsonWriter *json =
      begin_in_router(file, (TraceSlice){"hop", file->hop_names[color][port], .start = point}, color);
  if (!json) return;
  json_put_port(json, "port", port);
  end_arguments(json);
}

void trace_file_end(TraceFile *file, const Image *image, uint64_t cycles, TraceChoice covered,
                    bool truncated) {
  JsonWriter *json = &file->json;
  json_break_line(json);
  // Even with no events, there is a line between the first and the last.
  if (!file->events) fputc('\n', json->out);
  json_end_array(json);
  json_begin_object(json, "otherData");
  json_put_heading(json, "trace", image, cycles);
  json_put_unsigned(json, "from", covered.from);
  json_put_unsigned(json, "to", covered.to);
  json_begin_array(json, "tiles");
  const uint32_t tiles[] = {covered.x, covered.y, covered.width, covered.height};
  for (size_t i = 0; i < COUNT_OF(tiles); i++) json_put_unsigned(json, NULL, tiles[i]);
  json_end_array(json);
  json_put_bool(json, "truncated", truncated);
  json_end_object(json);
  json_end_object(json);
}
