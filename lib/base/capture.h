// Gathers what is written to a stream, for a caller that needs it as text.
#pragma once

#include "base/arena.h"

#include <stdio.h>

// It must not move while it is open.
typedef struct Capture {
  FILE *stream;
  char *text;
  size_t length;
} Capture;

void capture_open(Capture *capture);
// What has been written since it was opened, or last taken.
const char *capture_take(Capture *capture, Arena *arena);
// The same, for the last time.
const char *capture_close(Capture *capture, Arena *arena);
