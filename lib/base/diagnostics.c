// Formats each message whole and writes it at once, so that tools running side by side do not interleave.
#include "base/diagnostics.h"

#include "base/text.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

// Of a very long line or message, only this many bytes each side of the caret, or at each end, are shown.
enum { EXCERPT_REACH = 120, MESSAGE_REACH = 4000 };

typedef struct Severity {
  const char *name, *color;
} Severity;

static const Severity ERROR = {"error", "\033[1;31m"}, WARNING = {"warning", "\033[1;35m"},
                      NOTE = {"note", "\033[1;36m"};
static const char BOLD[] = "\033[1m", PLAIN[] = "\033[0m";

typedef struct Message {
  const Severity *severity;
  Location at;
  const char *path, *words;
} Message;

bool diag_has_color(FILE *stream) {
  const char *no_color = getenv("NO_COLOR");
  return isatty(fileno(stream)) && !(no_color && *no_color) && !string_equal(getenv("TERM"), "dumb");
}

Diagnostics diagnostics_open(const char *tool) {
  return (Diagnostics){.tool = tool, .out = stderr, .color = diag_has_color(stderr)};
}

static const char *character_start(const char *inside, const char *first) {
  while (inside > first && ((unsigned char)*inside & 0xc0) == 0x80) inside--;
  return inside;
}

// Adds text as valid UTF-8 that cannot drive a terminal. `under`, if any, gets blanks of the same width.
static void add_printable(Text *text, const char *start, const char *end, Text *under) {
  while (start < end) {
    int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)start, end - start, &code);
    bool bad =
        length <= 0 || (utf8proc_category(code) == UTF8PROC_CATEGORY_CC && code != '\t' && code != '\n');
    if (bad)
      text_add(text, "\uFFFD");
    else
      text_add_bytes(text, start, (size_t)length);
    if (under && code == '\t')
      text_add(under, "\t");
    else if (under)
      text_printf(under, "%*s", bad ? 1 : utf8proc_charwidth(code), "");
    start += length > 0 ? length : 1;
  }
}

const char *diag_printable(Arena *arena, const char *words) {
  Text text = {.arena = arena};
  const char *end = words + strlen(words);
  if (end - words > 2L * MESSAGE_REACH) {
    add_printable(&text, words, character_start(words + MESSAGE_REACH, words), NULL);
    text_add(&text, "...");
    words = character_start(end - MESSAGE_REACH, words);
  }
  add_printable(&text, words, end, NULL);
  return text_string(&text);
}

static void add_colored(Text *text, const Diagnostics *diagnostics, const char *color, const char *words) {
  text_printf(text, "%s%s%s", diagnostics->color ? color : "", words, diagnostics->color ? PLAIN : "");
}

static void add_excerpt(Text *text, const Diagnostics *diagnostics, const Message *message) {
  const Source *source = message->at.source;
  if (!source->length) return;
  int line = location_line(message->at);
  const char *line_start = source->text + source->line_starts.items[line - 1];
  size_t offset = message->at.offset < source->length ? message->at.offset : source->length - 1;
  const char *caret = character_start(source->text + offset, line_start), *start = line_start, *end = caret;
  if (caret - start > EXCERPT_REACH) start = character_start(caret - EXCERPT_REACH, line_start);
  while (*end && *end != '\n' && end - caret < EXCERPT_REACH) end++;
  end = character_start(end, caret);

  Text under = {.arena = text->arena};
  size_t margin = text->length;
  text_printf(text, "%5d", line);
  text_printf(&under, "%*s | %s", (int)(text->length - margin), "", start > line_start ? "   " : "");
  text_add(text, start > line_start ? " | ..." : " | ");
  add_printable(text, start, caret, &under);
  add_printable(text, caret, end, NULL);
  text_printf(text, "%s\n%s", *end == '\n' ? "" : "...", text_string(&under));
  add_colored(text, diagnostics, message->severity->color, "^");
  text_add(text, "\n");
}

static void add_for_people(Text *text, const Diagnostics *diagnostics, const Message *message) {
  const char *place = message->path ? message->path : diagnostics->tool;
  if (message->at.source)
    place = arena_printf(text->arena, "%s:%d:%d", place, location_line(message->at),
                         location_column(message->at));
  if (place) add_colored(text, diagnostics, BOLD, arena_printf(text->arena, "%s: ", place));
  add_colored(text, diagnostics, message->severity->color, message->severity->name);
  text_printf(text, ": %s\n", message->words);
  if (message->at.source) add_excerpt(text, diagnostics, message);
}

static void add_json(Text *text, const Diagnostics *diagnostics, const Message *message) {
  json_t *object = json_pack("{s:s*, s:s, s:s, s:s*}", "tool", diagnostics->tool, "severity",
                             message->severity->name, "message", message->words, "file", message->path);
  if (message->at.source) {
    json_object_set_new(object, "line", json_integer(location_line(message->at)));
    json_object_set_new(object, "column", json_integer(location_column(message->at)));
  }
  char *line = json_dumps(object, 0);
  if (line) text_printf(text, "%s\n", line);
  free(line);
  json_decref(object);
}

static void show(const Diagnostics *diagnostics, Message message, const char *format, va_list arguments) {
  if (!diagnostics->out || diagnostics->muted) return;
  Arena arena = {0};
  Text text = {.arena = &arena};
  if (message.at.source) message.path = message.at.source->path;
  if (message.path) message.path = diag_printable(&arena, message.path);
  message.words = diag_printable(&arena, arena_vprintf(&arena, format, arguments));
  (diagnostics->json ? add_json : add_for_people)(&text, diagnostics, &message);
  fputs(text_string(&text), diagnostics->out);
  fflush(diagnostics->out);
  arena_free(&arena);
}

PRINTF_LIKE(3)
static void show_own(const Diagnostics *diagnostics, Message message, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  show(diagnostics, message, format, arguments);
  va_end(arguments);
}

static void show_error(Diagnostics *diagnostics, Message message, const char *format, va_list arguments) {
  if (diagnostics->errors++ == DIAGNOSTICS_MAX_ERRORS)
    show_own(diagnostics, message, "too many errors: stopping after the first %d", DIAGNOSTICS_MAX_ERRORS);
  diagnostics->muted = diag_gave_up(diagnostics);
  show(diagnostics, message, format, arguments);
}

void diag_error(Diagnostics *diagnostics, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  show_error(diagnostics, (Message){.severity = &ERROR, .at = at}, format, arguments);
  va_end(arguments);
}

void diag_file_error(Diagnostics *diagnostics, const char *path, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  show_error(diagnostics, (Message){.severity = &ERROR, .path = path}, format, arguments);
  va_end(arguments);
}

void diag_warning(Diagnostics *diagnostics, Location at, const char *format, ...) {
  diagnostics->warnings++;
  va_list arguments;
  va_start(arguments, format);
  show(diagnostics, (Message){.severity = &WARNING, .at = at}, format, arguments);
  va_end(arguments);
}

void diag_note(Diagnostics *diagnostics, Location at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  show(diagnostics, (Message){.severity = &NOTE, .at = at}, format, arguments);
  va_end(arguments);
}

bool diag_gave_up(const Diagnostics *diagnostics) {
  return diagnostics->errors > DIAGNOSTICS_MAX_ERRORS;
}
