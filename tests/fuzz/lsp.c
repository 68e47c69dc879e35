// The language server. An input that starts with a header is all that an editor sends after `initialize`. Any
// other is the text of a kernel, a layout or a Makefile, which is opened beside a small project and asked
// about.
#include "base/frames.h"
#include "fuzz.h"
#include "language/evaluate.h"
#include "server.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_ALLOWED = 20000, PLACES_ASKED = 2 };

// No such folder can exist, so only open documents are in it.
#define FOLDER "file:///dev/null/a/b/c/"

static void send_message(FILE *session, bool is_request, const char *method, json_t *params) {
  frame_write(session, json_pack("{s:o*, s:s, s:o}", "id", is_request ? json_integer(1) : NULL, "method",
                                 method, "params", params));
}

static void open_document(FILE *session, const char *uri, const char *text, size_t length) {
  send_message(session, false, "textDocument/didOpen",
               json_pack("{s:{s:s, s:s%}}", "textDocument", "uri", uri, "text", text, length));
}

// Returns how many requests it has sent.
static size_t ask_about(FILE *session, Arena *arena, const uint8_t *bytes, size_t length) {
  static const char *const requests[] = {"hover", "definition", "references", "completion", "documentSymbol"};
  static const char layout[] = "let c = color() hstack(paint(code(tile() 'k [tx:c N:4]) c [C>R]) "
                               "paint(code(tile() 'd [rx:c]) c [L>C]))",
                    receiver[] = "socket rx; forever dispatch(rx) { wavelet(sp x) { } go() { } }";
  Text text = {.arena = arena};
  text_add_repaired(&text, (const char *)bytes, length);
  uint64_t choices = hash_bytes(0, bytes, length);
  const char *uri = strstr(text_string(&text), "PAINTVARS") ? FOLDER "Makefile"
                    : strchr(text_string(&text), '\'')      ? FOLDER "bench.paint"
                                                            : FOLDER "k.w";
  open_document(session, FOLDER "d.w", receiver, strlen(receiver));
  if (choices % 2) open_document(session, FOLDER "bench.paint", layout, strlen(layout));
  open_document(session, uri, text_string(&text), text.length);
  int lines = 1;
  for (size_t i = 0; i < length; i++) lines += bytes[i] == '\n';
  for (int place = 0; place < PLACES_ASKED; place++, choices >>= 24) {
    for (size_t i = 0; i < COUNT_OF(requests); i++)
      send_message(session, true, arena_printf(arena, "textDocument/%s", requests[i]),
                   json_pack("{s:{s:s}, s:{s:i, s:i}}", "textDocument", "uri", uri, "position", "line",
                             (int)(choices >> 8 & 0xffff) % lines, "character", (int)(choices >> 1 & 31)));
  }
  return PLACES_ASKED * COUNT_OF(requests);
}

// Returns how many results there are.
static size_t check_replies(Arena *arena, char *bytes, size_t length) {
  FILE *in = fmemopen(bytes, length, "r");
  size_t results = 0;
  for (Frame frame; (frame = frame_read(arena, in)).status != FRAME_END; json_decref(frame.body)) {
    fuzz_require(frame.status == FRAME_READ, "the server writes only frames");
    int parts = !!json_object_get(frame.body, "result") + !!json_object_get(frame.body, "error") +
                !!json_object_get(frame.body, "params");
    fuzz_require(parts == 1, "each is a result, an error or a notification");
    results += json_object_get(frame.body, "result") != NULL;
  }
  fclose(in);
  return results;
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  const char *input = arena_strndup(arena, (const char *)bytes, length);
  if (fuzz_reaches_outside(&(Source){.text = input})) return true;
  char *sent, *replies;
  size_t sent_length, replies_length, requests = 0;
  FILE *session = open_memstream(&sent, &sent_length);
  send_message(session, true, "initialize",
               json_pack("{s:{s:{s:{s:b}}}}", "capabilities", "textDocument", "documentSymbol",
                         "hierarchicalDocumentSymbolSupport", (int)(length % 2)));
  if (string_starts_with(input, "Content-"))
    fwrite(bytes, 1, length, session);
  else
    requests = ask_about(session, arena, bytes, length);
  fclose(session);

  FILE *in = fmemopen(sent, sent_length, "r"), *out = open_memstream(&replies, &replies_length);
  serve(in, out, diagnostics,
        &(WorkspaceOptions){.installed = PROJECT_FOLDER "/lib", .withheld_steps = MAX_STEPS - STEPS_ALLOWED});
  fclose(in);
  fclose(out);
  fuzz_require(check_replies(arena, replies, replies_length) > requests,
               "each request that is right gets a result");
  free(sent);
  free(replies);
  return !diagnostics->errors;
}
