// The lines that a run logs as it goes: each `print`, and each write to a watched variable.
#pragma once

#include "base/text.h"
#include "observe/progress.h"
#include "observe/watch.h"

typedef struct Journal {
  Arena *arena;
  const Image *image;
  FILE *out; // once a write to it has failed, it gets no more lines
  const Watch *watch;
  ProgressLine *progress; // or NULL; it makes way for the lines
  const int32_t *patches; // by tile, from the first line on
  Text pending;
  bool is_in_line; // the last print said that more follows
  Event last;
} Journal;

// The run that has this observer will log to `out`, in the order of cycles and then of tiles.
void journal_start(Journal *journal, Observer *observer, Arena *arena, const Image *image, const Watch *watch,
                   FILE *out);
// Lines are gathered, and written in large pieces. This writes all that have come so far.
void journal_flush(Journal *journal);
