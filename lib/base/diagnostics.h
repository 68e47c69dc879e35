// Errors, warnings and notes: with the source line and a caret, in color on a terminal, or as JSON lines.
#pragma once

#include "base/source.h"

#include <stdbool.h>
#include <stdio.h>

enum { DIAGNOSTICS_MAX_ERRORS = 20 };

struct Diagnostics {
  const char *tool; // starts a message that has no place
  FILE *out;        // NULL only counts
  bool json, color;
  int errors, warnings;
  bool muted; // the last message was past the limit, so its notes are dropped too
};

// True for a terminal, unless NO_COLOR is set.
bool diag_has_color(FILE *stream);
// The words as valid UTF-8 that cannot drive a terminal, without their middle if they are very long.
const char *diag_printable(Arena *arena, const char *words);

// Writes to stderr, in color if it has that.
Diagnostics diagnostics_open(const char *tool);

void diag_error(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3);
void diag_warning(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3);
// Adds to the message before it.
void diag_note(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3);
// `path: error: ...`, for a file as a whole.
void diag_file_error(Diagnostics *diagnostics, const char *path, const char *format, ...) PRINTF_LIKE(3);

// True once `too many errors` has been said: the tool should stop.
bool diag_gave_up(const Diagnostics *diagnostics);
