// Writes a report for other programs: as the core file's attachment, and as the lines of `diagnostics=json`.
#include "base/text.h"
#include "report/report.h"

static ssize_t add_to_text(void *text, const char *bytes, size_t length) {
  text_add_bytes(text, bytes, length);
  return (ssize_t)length;
}

// The text is complete once the writer's stream is closed.
static JsonWriter writer_to(Text *text) {
  FILE *stream = fopencookie(text, "w", (cookie_io_functions_t){.write = add_to_text});
  if (!stream) out_of_memory(0);
  return (JsonWriter){.out = stream};
}

static void put_place(JsonWriter *json, uint32_t tile, Place at) {
  if (at.line) {
    json_put_printable(json, "file", at.file);
    json_put_unsigned(json, "line", at.line);
  }
  if (tile != NOWHERE) json_put_unsigned(json, "tile", tile);
}

static void put_ring(JsonWriter *json, const Details *details) {
  json_begin_array(json, "ring");
  VEC_EACH (member, details->ring) {
    json_begin_object(json, NULL);
    json_put_unsigned(json, "tile", member->tile);
    json_put_integer(json, "kernel", member->kernel);
    json_put_printable(json, "file", member->at.file);
    json_put_unsigned(json, "line", member->at.line);
    json_put_unsigned(json, "color", member->color);
    json_end_object(json);
  }
  json_end_array(json);
  json_put_unsigned(json, "length", details->ring_length);
}

static void put_if_known(JsonWriter *json, const char *key, Detail detail) {
  if (detail.is_known) json_put_unsigned(json, key, detail.value);
}

static void put_details(JsonWriter *json, const Details *details) {
  put_if_known(json, "kernel", details->kernel);
  put_if_known(json, "address", details->address);
  if (details->ring_length) put_ring(json, details);
  put_if_known(json, "color", details->color);
  put_if_known(json, "wavelets", details->wavelets);
  put_if_known(json, "queue", details->queue);
  if (details->port.is_known) json_put_port(json, "port", (Port)details->port.value);
  if (details->outside) json_put_bool(json, "outside", true);
  if (details->entry) json_put_string(json, "entry", details->entry);
  put_if_known(json, "cycle", details->cycle);
}

// The keys that both forms have. A severity already says `warning`; other messages keep their labels.
static void put_message(JsonWriter *json, Arena *arena, const Message *message) {
  const MessageStyle *style = &message_styles[message->kind];
  json_put_string(json, "kind", style->name);
  json_put_string(json, "severity", severity_name(style->severity));
  json_put_printable(json, "message",
                     message->kind == MESSAGE_WARNING
                         ? message->text
                         : arena_printf(arena, "%s: %s", style->label, message->text));
  put_place(json, message->tile, message->at);
  json_put_unsigned(json, "count", message->tile_count);
  put_details(json, &message->details);
}

// ---- Lines

static void begin_line(JsonWriter *json, const Diagnostics *diagnostics) {
  json_begin_object(json, NULL);
  json_put_string(json, "tool", diagnostics->tool);
}

static void put_note_line(JsonWriter *json, const Diagnostics *diagnostics, const char *text, uint32_t tile) {
  begin_line(json, diagnostics);
  json_put_string(json, "severity", severity_name(SEVERITY_NOTE));
  json_put_printable(json, "message", text);
  put_place(json, tile, NO_PLACE);
  json_end_object(json);
}

// Standard error has no buffer, so the lines are made first and then written at once.
void message_print_as_json(const Message *message, const Diagnostics *diagnostics) {
  Arena arena = {0};
  Text lines = {.arena = &arena};
  JsonWriter json = writer_to(&lines);
  begin_line(&json, diagnostics);
  put_message(&json, &arena, message);
  json_put_string(&json, "code", diagnostic_code_name(message->code));
  json_end_object(&json);
  VEC_EACH (remark, message->remarks) put_note_line(&json, diagnostics, remark->text, remark->tile);
  if (message->hint)
    put_note_line(&json, diagnostics, arena_printf(&arena, "hint: %s", message->hint), NOWHERE);
  fclose(json.out);
  fputs(text_string(&lines), diagnostics->out);
  arena_free(&arena);
}

// ---- The attachment

static void put_entry(JsonWriter *json, Arena *arena, const Message *message) {
  json_break_line(json);
  json_begin_object(json, NULL);
  put_message(json, arena, message);
  if (message->hint) json_put_printable(json, "hint", message->hint);
  json_put_tile_set(json, "tiles", message->tiles);
  json_begin_array(json, "notes");
  VEC_EACH (remark, message->remarks) {
    json_begin_object(json, NULL);
    json_put_printable(json, "message", remark->text);
    put_place(json, remark->tile, remark->at);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

const char *report_json(const Report *report) {
  const Ending *ending = &report->ending;
  Text text = {.arena = ending->arena};
  JsonWriter json = writer_to(&text);
  json_begin_object(&json, NULL);
  json_put_heading(&json, "outcome", ending->image, ending->outcome->cycles);
  json_put_string(&json, "stop", stop_name(ending->outcome->stop));
  json_put_bool(&json, "clean", report->clean);
  json_begin_array(&json, "messages");
  VEC_EACH (message, report->messages) put_entry(&json, ending->arena, *message);
  json_end_array(&json);
  report_put_routes(&json, ending->outcome);
  report_put_ports(&json, ending);
  json_end_object(&json);
  fclose(json.out);
  return text_string(&text);
}
