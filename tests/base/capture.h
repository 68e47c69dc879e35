// Diagnostics that a test can read back.
#pragma once

#include "base/diagnostics.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

typedef struct Capture {
  Arena arena;
  Diagnostics diagnostics;
  char *said;
  size_t length;
} Capture;

static inline void capture_start(Capture *capture) {
  *capture = (Capture){.diagnostics = {.sink = print_for_people, .tool = "tool"}};
  capture->diagnostics.out = open_memstream(&capture->said, &capture->length);
  assert_int_equal(fflush(capture->diagnostics.out), 0);
}

static inline void capture_end(Capture *capture) {
  fclose(capture->diagnostics.out);
  free(capture->said);
  arena_free(&capture->arena);
}

static inline void assert_said(const Capture *capture, const char *words) {
  if (!strstr(capture->said, words)) fail_msg("`%s` is not in:\n%s", words, capture->said);
}

static inline Source *capture_source(Capture *capture, const char *text) {
  return source_from_bytes(&capture->arena, &capture->diagnostics, "k.w", text, strlen(text));
}
