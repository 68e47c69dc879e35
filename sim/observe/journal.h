// The lines that a run logs as it goes: each `print`, and each write to a watched variable.
#pragma once

#include "base/terms.h"
#include "observer.h"
#include "report/ending.h"

// `region.variable`, or a variable of any region.
typedef struct WatchedName {
  int32_t region; // or NO_INDEX
  const char *variable;
} WatchedName;

typedef struct Watch {
  VEC(WatchedName) names;
  const bool *const *symbols; // as Observer.watched
} Watch;

// Looks up each `watch=` term. False after an error about the image at `path`.
bool watch_from_terms(Watch *watch, Arena *arena, Diagnostics *diagnostics, const Terms *terms,
                      const Image *image, const char *path);

typedef struct Journal {
  Ending ending; // of no outcome: it only looks up tiles
  const Watch *watch;
  FILE *out;
} Journal;

// Makes the observer print its lines to `out`.
void journal_start(Journal *journal, Observer *observer, Arena *arena, const Image *image, const Watch *watch,
                   FILE *out);
