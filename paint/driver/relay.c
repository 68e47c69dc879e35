// Reads a job's log, one JSON message a line, and reports it as Paint's own.
#include "driver/relay.h"

#include "base/file.h"
#include "syntax/syntax.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>
#include <sys/wait.h>

typedef struct Relay {
  Paint *paint;
  const ToolJob *job;
  bool has_parent, parent_shown; // of the notes that come next
  bool saw_error, owes_call;
} Relay;

// Variants give one mistake with different sizes in it, so numbers do not make a message new.
static bool is_new(Paint *paint, Place place, const char *message) {
  Text key = {.arena = paint->arena};
  text_printf(&key, "%s:%d:%d:", place.file ? place.file : "", place.line, place.column);
  for (; *message; message++)
    if (!isdigit((unsigned char)*message)) text_add_bytes(&key, message, 1);
  return paint_first_mention(paint, (Location){0}, text_string(&key));
}

static void show(Paint *paint, const char *severity, Place place, const char *message) {
  Diagnostics *diagnostics = paint->diagnostics;
  Location at = place_location(paint, place);
  bool is_error = string_equal(severity, "error");
  // A file that cannot be read as text, as with `invalid UTF-8`, has no line to show.
  const char *where =
      place.line ? arena_printf(paint->arena, "%s:%d:%d", place.file, place.line, place.column) : place.file;
  if (is_error && !at.source && place.file)
    diag_file_error(diagnostics, where, "%s", message);
  else if (is_error)
    diag_error(diagnostics, at, "%s", message);
  else if (string_equal(severity, "warning"))
    diag_warning(diagnostics, at, "%s", message);
  else
    diag_note(diagnostics, at, "%s", message);
}

// After an error's own notes: the same source may be right with other bindings.
static void note_the_call(Relay *relay) {
  if (!relay->owes_call) return;
  relay->owes_call = false;
  const Variant *variant = relay->job->variant;
  const char *parameters = variant_parameters(relay->paint, variant);
  diag_note(relay->paint->diagnostics, variant->calls.items[0]->at, "`%s` is built here%s%s", variant->name,
            *parameters ? " with " : "", parameters);
}

// False if the line is not a message.
static bool relay_line(Relay *relay, const char *line) {
  json_t *object = json_loads(line, 0, NULL);
  const char *severity = NULL, *message = NULL;
  Place place = {0};
  bool is_message =
      object && json_unpack(object, "{s:s, s:s, s?s, s?i, s?i}", "severity", &severity, "message", &message,
                            "file", &place.file, "line", &place.line, "column", &place.column) == 0;
  if (is_message) {
    bool is_note = string_equal(severity, "note"), is_error = string_equal(severity, "error");
    bool shown = is_new(relay->paint, place, message);
    // What `explain` says comes as notes too, but belongs to no message before it.
    if (is_note && relay->has_parent)
      shown = relay->parent_shown || (shown && relay->paint->options->explain && !relay->saw_error);
    if (!is_note) {
      relay->has_parent = true;
      relay->parent_shown = shown;
    }
    relay->saw_error |= is_error;
    relay->owes_call |= is_error && shown;
    if (shown) show(relay->paint, severity, place, message);
  }
  json_decref(object);
  return is_message;
}

static void report_silent_failure(Paint *paint, const ToolJob *job) {
  const char *how = WIFSIGNALED(job->status)
                        ? strsignal(WTERMSIG(job->status))
                        : arena_printf(paint->arena, "exit status %d", WEXITSTATUS(job->status));
  diag_error(paint->diagnostics, job->variant->calls.items[0]->at,
             "`%s` failed on `%s` (%s); `verbose` shows its command",
             path_stem(paint->arena, job->arguments.items[0]), job->variant->name, how);
}

void relay_messages(Paint *paint, const ToolJob *job) {
  Relay relay = {.paint = paint, .job = job};
  char *log = file_read(paint->arena, paint->diagnostics, job->log, NULL);
  Text other = {.arena = paint->arena};
  for (char *line; log && *log && (line = strsep(&log, "\n"));)
    if (!relay_line(&relay, line)) text_printf(&other, "%s\n", line);
  note_the_call(&relay);
  if (other.length && paint_first_mention(paint, (Location){0}, text_string(&other))) {
    FILE *stream = job->status ? stderr : stdout;
    fputs(text_string(&other), stream);
    fflush(stream);
  }
  if (job->status && !relay.saw_error) report_silent_failure(paint, job);
}
