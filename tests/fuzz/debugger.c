// fabdb, on a fixed image. An input that starts with a header is all that an editor sends. One that starts
// with `{` is the same, with a line for each frame. Any other is a script of commands.
#include "base/capture.h"
#include "console/console.h"
#include "dap/adapter.h"
#include "fuzz.h"

#include <string.h>

static void parse_terms(Terms *terms, Arena *arena, Diagnostics *diagnostics) {
  char *words[] = {"fabdb", ELF_TERM, "threads=1", "cycles=2000"};
  fuzz_require(terms_parse(terms, arena, diagnostics, fabdb_spec(), COUNT_OF(words), words, &(int){0}),
               "the terms are right");
}

static void run_script(FILE *in, FILE *out) {
  Debugger debugger = {.job.diagnostics = {.sink = print_for_people, .tool = "fabdb", .out = out},
                       .out = out};
  parse_terms(&debugger.job.terms, &debugger.job.arena, &debugger.job.diagnostics);
  fuzz_require(debugger_open(&debugger) == EXIT_OK, "the image opens");
  console_on_script(&debugger, in);
  debugger_close(&debugger);
}

// Only the first launch is served. So an input that might name a file or a folder gets a harmless one first.
static void write_session(FILE *session, const char *input, size_t length) {
  static const char *const suspects[] = {"\\", "=", "cwd", "program"};
  bool is_suspect = false;
  for (size_t k = 0; k < COUNT_OF(suspects); k++)
    is_suspect |= memmem(input, length, suspects[k], strlen(suspects[k])) != NULL;
  if (is_suspect) frame_write(session, json_pack("{ssss}", "type", "request", "command", "launch"));
  if (*input != '{') fwrite(input, 1, length, session);
  for (const char *line = input; *input == '{' && *line; line += strspn(line, "\n")) {
    int size = (int)strcspn(line, "\n");
    fprintf(session, "Content-Length: %d\r\n\r\n%.*s", size, size, line);
    line += size;
  }
}

static void check_replies(Arena *arena, Capture *replies) {
  fflush(replies->stream);
  FILE *in = fmemopen(replies->text, replies->length, "r");
  for (Frame frame; (frame = frame_read(arena, in)).status != FRAME_END; json_decref(frame.body)) {
    fuzz_require(frame.status == FRAME_READ, "the adapter writes only frames");
    fuzz_require(json_object_get(frame.body, "event") || json_object_get(frame.body, "body") ||
                     json_object_get(frame.body, "message"),
                 "each is an event, an answer, or a refusal with its reason");
  }
  fclose(in);
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  char *input = arena_strndup(arena, (const char *)bytes, length);
  bool is_script = *input != '{' && !string_starts_with(input, "Content-");
  Capture sent, replies;
  capture_open(&sent);
  capture_open(&replies);
  if (is_script)
    fwrite(bytes, 1, length, sent.stream);
  else
    write_session(sent.stream, input, length);
  fflush(sent.stream);
  FILE *in = fmemopen(sent.text, sent.length, "r");
  if (is_script) {
    run_script(in, replies.stream);
  } else {
    Terms terms;
    parse_terms(&terms, arena, diagnostics);
    adapter_serve(&terms, diagnostics, in, replies.stream);
    check_replies(arena, &replies);
  }
  fclose(in);
  capture_close(&sent, arena);
  capture_close(&replies, arena);
  return !diagnostics->errors;
}
