// Writes a report as the log.
#include "report/report.h"

#include "base/table.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SHOWN_OF_A_KIND = 40, MAX_EXCERPT_BYTES = 200 };

static const char RED[] = "\033[1;31m", MAGENTA[] = "\033[1;35m", CYAN[] = "\033[1;36m", BOLD[] = "\033[1m",
                  PLAIN[] = "\033[0m";

static const char *const COLORS[MESSAGE_KIND_COUNT] = {
    [MESSAGE_FAULT] = RED,    [MESSAGE_WARNING] = MAGENTA, [MESSAGE_RUNNING] = CYAN,
    [MESSAGE_DEADLOCK] = RED, [MESSAGE_STUCK] = MAGENTA,   [MESSAGE_ORPHAN] = MAGENTA};

typedef struct Log {
  Arena *arena;
  const Image *image;
  FILE *out;
  bool color;
  Table hints; // each is given once
} Log;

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

static void print_hint(Log *log, const char *hint) {
  if (!hint || table_find(&log->hints, hint)) return;
  table_set(log->arena, &log->hints, hint, log);
  fputs("  ", log->out);
  print_label(log, CYAN, "hint");
  fprintf(log->out, "%s\n", hint);
}

static void print_message(Log *log, const Message *message) {
  if (message->at.line) print_label(log, BOLD, place_text(log->arena, message->at));
  print_label(log, COLORS[message->kind], message_styles[message->kind].label);
  fprintf(log->out, "%s\n", diag_printable(log->arena, message->text));
  if (message->kind != MESSAGE_ORPHAN && message->kind != MESSAGE_DEADLOCK) print_excerpt(log, message->at);
  VEC_EACH (remark, message->remarks) fprintf(log->out, "  %s\n", diag_printable(log->arena, remark->text));
  print_hint(log, message->hint);
  if (message->missing_port) fprintf(log->out, "  %s\n", message->missing_port);
}

static void print_messages(const Report *report, const Diagnostics *diagnostics, FILE *out, bool color) {
  Log log = {report->ending.arena, report->ending.image, out, color, {0}};
  size_t counts[MESSAGE_KIND_COUNT] = {0};
  VEC_EACH (message, report->messages) {
    if (counts[(*message)->kind]++ >= MAX_SHOWN_OF_A_KIND) continue;
    if (diagnostics->sink == print_as_json)
      message_print_as_json(*message, diagnostics);
    else
      print_message(&log, *message);
  }
  for (int kind = 0; kind < MESSAGE_KIND_COUNT; kind++)
    if (counts[kind] > MAX_SHOWN_OF_A_KIND)
      fprintf(out, "%zu more `%s` entries are in the core file, which fabview shows\n",
              counts[kind] - MAX_SHOWN_OF_A_KIND, message_styles[kind].label);
}

void report_print_messages(const Report *report, FILE *out, bool color) {
  print_messages(report, &(Diagnostics){0}, out, color);
}

void report_print(const Report *report, const Diagnostics *diagnostics, FILE *out, bool color) {
  const Ending *ending = &report->ending;
  // Scripts know three stop lines, and an interrupt ends a run as the limit does.
  bool interrupted = ending->outcome->stop == STOP_INTERRUPT;
  fprintf(out, "simfabric stopped: %s after %" PRIu64 " cycles\n%s",
          stop_name(interrupted ? STOP_CYCLE_LIMIT : ending->outcome->stop), ending->outcome->cycles,
          interrupted ? "The run was interrupted\n" : "");
  if (report->clean) fputs("All router state is clean\n", out);
  print_messages(report, diagnostics, out, color);
}
