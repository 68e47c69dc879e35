#include "base/frames.h"

#include "base/text.h"

#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static Frame bad_stream(const char *problem) {
  return (Frame){.status = FRAME_BAD_STREAM, .problem = problem};
}

static bool is_surrogate(const char *text, const char *digits) {
  return string_starts_with(text, "\\u") && tolower((unsigned char)text[2]) == 'd' && text[3] &&
         strchr(digits, tolower((unsigned char)text[3])) && strspn(text + 4, "0123456789abcdefABCDEF") >= 2;
}

// An editor's buffer may hold bytes that are no UTF-8, or half of a surrogate pair. JSON allows neither, but
// to refuse the message would leave the two sides with different texts. So each becomes U+FFFD.
static json_t *load_repaired(const char *bytes, size_t length, json_error_t *error) {
  static const char REPLACEMENT[] = "\\ufffd";
  enum { ESCAPE = sizeof REPLACEMENT - 1 };
  Arena scratch = {0};
  Text text = {.arena = &scratch};
  text_add_repaired(&text, bytes, length);
  for (size_t i = 0; i < text.length; i++) {
    char *next = text.chars + i;
    if (is_surrogate(next, "89ab") && is_surrogate(next + ESCAPE, "cdef"))
      i += ESCAPE;
    else if (is_surrogate(next, "89abcdef"))
      memcpy(next, REPLACEMENT, ESCAPE);
    i += *next == '\\';
  }
  json_t *body = json_loadb(text_string(&text), text.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, error);
  arena_free(&scratch);
  return body;
}

static Frame read_body(Arena *arena, FILE *in, size_t length) {
  char *bytes = malloc(length + 1);
  if (!bytes) out_of_memory(length);
  Frame frame = bad_stream("the input ends inside a message");
  if (fread(bytes, 1, length, in) == length) {
    json_error_t error;
    json_t *body = json_loadb(bytes, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    if (!body) body = load_repaired(bytes, length, &error);
    if (json_is_object(body)) {
      frame = (Frame){.status = FRAME_READ, .body = body};
    } else {
      const char *cause = body ? "it is another kind of value" : string_repaired(arena, error.text);
      frame = (Frame){.status = FRAME_BAD_BODY,
                      .is_json = body != NULL,
                      .problem = arena_printf(arena, "a message is not a JSON object: %s", cause)};
      json_decref(body);
    }
  }
  free(bytes);
  return frame;
}

Frame frame_read(Arena *arena, FILE *in) {
  static const char KEY[] = "Content-Length:";
  int64_t length = -1;
  for (bool is_first = true;; is_first = false) {
    char line[FRAME_MAX_HEADER];
    if (!fgets(line, sizeof line, in))
      return is_first ? (Frame){.status = FRAME_END} : bad_stream("the input ends inside a header");
    if (!strchr(line, '\n')) return bad_stream("a header's line is too long, or is not text");
    line[strcspn(line, "\r\n")] = '\0';
    if (!*line) break;
    if (strncasecmp(line, KEY, strlen(KEY)) != 0) continue;
    const char *value = line + strlen(KEY);
    if (!string_to_integer(value + strspn(value, " \t"), &length) || length < 0 || length > FRAME_MAX_BYTES)
      return bad_stream(arena_printf(arena, "Content-Length must be a number from 0 to %d", FRAME_MAX_BYTES));
  }
  return length < 0 ? bad_stream("a header has no Content-Length") : read_body(arena, in, (size_t)length);
}

bool frame_is_waiting(FILE *in) {
  struct pollfd input = {.fd = fileno(in), .events = POLLIN};
  return poll(&input, 1, 0) > 0;
}

bool frame_write(FILE *out, json_t *body) {
  char *text = json_dumps(body, JSON_COMPACT);
  json_decref(body);
  if (!text) out_of_memory(0);
  fprintf(out, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
  free(text);
  return fflush(out) == 0;
}
