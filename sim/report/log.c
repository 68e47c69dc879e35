// Writes a report: as the log, as JSON lines for other programs, and as the core file's attachment.
#include "report/report.h"

#include "base/table.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SHOWN_OF_A_KIND = 40, MAX_EXCERPT_BYTES = 200 };

typedef struct Style {
  const char *kind, *label, *severity, *color;
} Style;

static const char RED[] = "\033[1;31m", MAGENTA[] = "\033[1;35m", CYAN[] = "\033[1;36m", BOLD[] = "\033[1m",
                  PLAIN[] = "\033[0m";

static const Style STYLES[MESSAGE_KIND_COUNT] = {
    [MESSAGE_FAULT] = {"fault", "fault", "error", RED},
    [MESSAGE_WARNING] = {"warning", "warning", "warning", MAGENTA},
    [MESSAGE_RUNNING] = {"running", "still running", "note", CYAN},
    [MESSAGE_DEADLOCK] = {"deadlock", "deadlock", "warning", RED},
    [MESSAGE_STUCK] = {"stuck", "stuck", "warning", MAGENTA},
    [MESSAGE_ORPHAN] = {"orphan", "orphan", "warning", MAGENTA},
};

typedef struct Log {
  Arena *arena;
  const Image *image;
  FILE *out;
  bool color;
  Table hints; // each is given once
} Log;

// ---- For people

// Scripts search the log for these, so the user's own text must not bring them in.
static bool has_searched_word(const char *text) {
  static const char *const words[] = {"warning", "orphan", "stuck", "deadlock", "outside", "copying"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (strstr(text, words[i])) return true;
  return false;
}

static void print_excerpt(const Log *log, Place at) {
  const char *source = place_source(log->arena, log->image, at);
  if (*source && strlen(source) <= MAX_EXCERPT_BYTES && !has_searched_word(source))
    fprintf(log->out, " %4u | %s\n", at.line, diag_printable(log->arena, source));
}

static void print_label(const Log *log, const char *color, const char *label) {
  fprintf(log->out, "%s%s:%s ", log->color ? color : "", diag_printable(log->arena, label),
          log->color ? PLAIN : "");
}

static void print_message(Log *log, const Message *message) {
  if (message->at.line) print_label(log, BOLD, place_text(log->arena, message->at));
  print_label(log, STYLES[message->kind].color, STYLES[message->kind].label);
  fprintf(log->out, "%s\n", diag_printable(log->arena, message->text));
  if (message->kind != MESSAGE_ORPHAN && message->kind != MESSAGE_DEADLOCK) print_excerpt(log, message->at);
  VEC_EACH (remark, message->remarks) fprintf(log->out, "  %s\n", diag_printable(log->arena, remark->text));
  if (!message->hint || table_find(&log->hints, message->hint)) return;
  table_set(log->arena, &log->hints, message->hint, log);
  fputs("  ", log->out);
  print_label(log, CYAN, "hint");
  fprintf(log->out, "%s\n", message->hint);
}

// ---- For programs

static void add_place(Text *json, uint32_t tile, Place at) {
  if (at.line) text_printf(json, ",\"file\":%s,\"line\":%u", json_quoted(json->arena, at.file), at.line);
  if (tile != NOWHERE) text_printf(json, ",\"tile\":%u", tile);
}

// Without braces. A severity already says `warning`; other messages keep their labels.
static void add_message(Text *json, const Message *message) {
  const Style *style = &STYLES[message->kind];
  const char *text = message->kind == MESSAGE_WARNING
                         ? message->text
                         : arena_printf(json->arena, "%s: %s", style->label, message->text);
  text_printf(json, "\"kind\":\"%s\",\"severity\":\"%s\",\"message\":%s", style->kind, style->severity,
              json_quoted(json->arena, text));
  add_place(json, message->tile, message->at);
  text_printf(json, ",\"count\":%u%s", message->tile_count, text_string(&message->fields));
}

static void add_note_line(Text *json, Remark remark) {
  text_printf(json, "{\"tool\":\"simfabric\",\"severity\":\"note\",\"message\":%s",
              json_quoted(json->arena, remark.text));
  add_place(json, remark.tile, remark.at);
  text_add(json, "}\n");
}

// As from the other tools, each note has a line of its own.
static void print_json_lines(Log *log, const Message *message) {
  Text json = {.arena = log->arena};
  text_add(&json, "{\"tool\":\"simfabric\",");
  add_message(&json, message);
  text_add(&json, "}\n");
  VEC_EACH (remark, message->remarks) add_note_line(&json, (Remark){remark->text, remark->tile, NO_PLACE});
  if (message->hint)
    add_note_line(&json, (Remark){arena_printf(log->arena, "hint: %s", message->hint), NOWHERE, NO_PLACE});
  fputs(text_string(&json), log->out);
}

void report_print(const Report *report, const Diagnostics *diagnostics, FILE *out, bool color) {
  const Ending *ending = &report->ending;
  // Scripts know three stop lines, and an interrupt ends a run as the limit does.
  bool interrupted = ending->outcome->stop == STOP_INTERRUPT;
  fprintf(out, "simfabric stopped: %s after %" PRIu64 " cycles\n%s",
          stop_name(interrupted ? STOP_CYCLE_LIMIT : ending->outcome->stop), ending->outcome->cycles,
          interrupted ? "The run was interrupted\n" : "");
  if (report->clean) fputs("All router state is clean\n", out);
  bool json = diagnostics->sink == print_as_json;
  Log log = {ending->arena, ending->image, json ? diagnostics->out : out, color, {0}};
  size_t counts[MESSAGE_KIND_COUNT] = {0};
  VEC_EACH (message, report->messages)
    if (counts[(*message)->kind]++ < MAX_SHOWN_OF_A_KIND)
      (json ? print_json_lines : print_message)(&log, *message);
  for (int kind = 0; kind < MESSAGE_KIND_COUNT; kind++)
    if (counts[kind] > MAX_SHOWN_OF_A_KIND)
      fprintf(out, "%zu more `%s` entries are in the core file, which fabview shows\n",
              counts[kind] - MAX_SHOWN_OF_A_KIND, STYLES[kind].label);
}

static void add_entry(Text *json, const Message *message) {
  add_message(json, message);
  if (message->hint) text_printf(json, ",\"hint\":%s", json_quoted(json->arena, message->hint));
  text_add(json, ",\"tiles\":[");
  VEC_EACH (run, message->tiles)
    text_printf(json, "%s%u,%u,%u", run == message->tiles.items ? "" : ",", run->first, run->count,
                run->step);
  text_add(json, "],\"notes\":[");
  VEC_EACH (remark, message->remarks) {
    text_printf(json, "%s{\"message\":%s", remark == message->remarks.items ? "" : ",",
                json_quoted(json->arena, remark->text));
    add_place(json, remark->tile, remark->at);
    text_add(json, "}");
  }
  text_add(json, "]");
}

const char *report_json(const Report *report) {
  const Ending *ending = &report->ending;
  Text json = {.arena = ending->arena};
  text_printf(&json, "{%s,\"stop\":\"%s\",\"clean\":%s,\"messages\":[",
              json_heading(ending->arena, "outcome", ending->image, ending->outcome->cycles),
              stop_name(ending->outcome->stop), report->clean ? "true" : "false");
  VEC_EACH (message, report->messages) {
    text_add(&json, message == report->messages.items ? "\n{" : ",\n{");
    add_entry(&json, *message);
    text_add(&json, "}");
  }
  text_add(&json, "]");
  report_add_routes(&json, ending->outcome);
  text_add(&json, "}\n");
  return text_string(&json);
}
