#include "base/capture.h"

#include <stdlib.h>

void capture_open(Capture *capture) {
  capture->stream = open_memstream(&capture->text, &capture->length);
  if (!capture->stream) out_of_memory(0);
}

const char *capture_take(Capture *capture, Arena *arena) {
  if (fflush(capture->stream) != 0) out_of_memory(0);
  const char *text = arena_strndup(arena, capture->text, capture->length);
  rewind(capture->stream);
  return text;
}

const char *capture_close(Capture *capture, Arena *arena) {
  const char *text = capture_take(capture, arena);
  fclose(capture->stream);
  free(capture->text);
  return text;
}
