// Says a tool's messages again as Paint's own. Each job runs with `diagnostics=json` and leaves a log, from
// which the diagnostics are rebuilt, code, span and notes included.
//
// One kernel may be compiled as hundreds of variants, and most warnings come from all of them, perhaps with
// other numbers in their text. So a diagnostic is said only if no earlier job gave one with its code, start
// and subject.
#include "driver/relay.h"

#include "base/file.h"
#include "syntax/syntax.h"

#include <jansson.h>
#include <string.h>
#include <sys/wait.h>

typedef struct Relay {
  Paint *paint;
  VEC(Diagnostic) fresh; // those that no earlier job gave
  bool last_is_fresh;    // the notes that come next are wanted
  bool saw_error, has_fresh_error;
} Relay;

// One line of the log.
typedef struct Entry {
  const char *severity, *code, *subject, *text, *file;
  int line, column, end_line, end_column;
} Entry;

// Nowhere if the file cannot be read as text, as after `invalid UTF-8`.
static Location span_of(Paint *paint, const Entry *entry) {
  const Source *source = entry->file && entry->line > 0 ? kernel_source(paint, entry->file) : NULL;
  Location start = source_location(source, entry->line, entry->column),
           end = source_location(source, entry->end_line, entry->end_column);
  return end.offset > start.offset ? location_join(start, end) : start;
}

static Severity severity_of(const Entry *entry) {
  if (string_equal(entry->severity, severity_name(SEVERITY_ERROR))) return SEVERITY_ERROR;
  return string_equal(entry->severity, severity_name(SEVERITY_WARNING)) ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static Diagnostic diagnostic_of(Paint *paint, const Entry *entry) {
  Diagnostic diagnostic = diagnostic_new(severity_of(entry), diagnostic_code_named(entry->code),
                                         span_of(paint, entry), "%s", entry->text);
  Arena *arena = &diagnostic.arena;
  if (entry->file)
    diagnostic.path = entry->line ? arena_printf(arena, "%s:%d:%d", entry->file, entry->line, entry->column)
                                  : arena_strdup(arena, entry->file);
  if (entry->subject)
    diagnostic.subject = arena_strdup(arena, entry->subject);
  else if (!diagnostic.at.source)
    diagnostic.subject = diagnostic.text; // with no span, nothing else tells two mistakes apart
  return diagnostic;
}

static void add_entry(Relay *relay, const Entry *entry) {
  Paint *paint = relay->paint;
  if (!entry->code && severity_of(entry) == SEVERITY_NOTE) {
    if (relay->last_is_fresh)
      diagnostic_note(&relay->fresh.items[relay->fresh.count - 1], span_of(paint, entry), "%s", entry->text);
    return;
  }
  Diagnostic diagnostic = diagnostic_of(paint, entry);
  bool is_error = diagnostic.severity == SEVERITY_ERROR;
  relay->last_is_fresh = said_add(&paint->said, &diagnostic);
  relay->saw_error |= is_error;
  relay->has_fresh_error |= is_error && relay->last_is_fresh;
  if (relay->last_is_fresh)
    VEC_PUSH(paint->arena, relay->fresh, diagnostic);
  else
    diagnostic_free(&diagnostic);
}

// False if the line is not a message.
static bool read_line(Relay *relay, const char *line) {
  json_t *object = json_loads(line, 0, NULL);
  Entry entry = {0};
  bool is_message =
      object && json_unpack(object, "{s:s, s:s, s?s, s?s, s?s, s?i, s?i, s?i, s?i}", "severity",
                            &entry.severity, "message", &entry.text, "code", &entry.code, "subject",
                            &entry.subject, "file", &entry.file, "line", &entry.line, "column", &entry.column,
                            "end_line", &entry.end_line, "end_column", &entry.end_column) == 0;
  if (is_message) add_entry(relay, &entry);
  json_decref(object);
  return is_message;
}

// The same source may be right with other bindings.
static void note_the_call(Paint *paint, const Variant *variant, Diagnostic *diagnostic) {
  const char *parameters = variant_parameters(paint, variant);
  diagnostic_note(diagnostic, variant->calls.items[0]->at, "`%s` is built here%s%s", variant->name,
                  *parameters ? " with " : "", parameters);
}

static void report_silent_failure(Paint *paint, const ToolJob *job) {
  const char *how = WIFSIGNALED(job->status)
                        ? strsignal(WTERMSIG(job->status))
                        : arena_printf(paint->arena, "exit status %d", WEXITSTATUS(job->status));
  say_error(paint->diagnostics, CODE_TOOL_FAILED, job->variant->calls.items[0]->at,
            "`%s` failed on `%s` (%s); `verbose` shows its command",
            path_stem(paint->arena, job->arguments.items[0]), job->variant->name, how);
}

void relay_messages(Paint *paint, const ToolJob *job) {
  Relay relay = {.paint = paint};
  char *log = file_read(paint->arena, paint->diagnostics, job->log, NULL);
  Text other = {.arena = paint->arena};
  for (char *line; log && *log && (line = strsep(&log, "\n"));)
    if (!read_line(&relay, line)) text_printf(&other, "%s\n", line);
  if (relay.has_fresh_error) note_the_call(paint, job->variant, &relay.fresh.items[relay.fresh.count - 1]);
  VEC_EACH (diagnostic, relay.fresh) say_diagnostic(paint->diagnostics, diagnostic);
  if (other.length && table_add(paint->arena, &paint->relayed_output, text_string(&other))) {
    FILE *stream = job->status ? stderr : stdout;
    fputs(text_string(&other), stream);
    fflush(stream);
  }
  if (job->status && !relay.saw_error) report_silent_failure(paint, job);
}
