// What testrc was asked to do, and the steps that its files share.
#pragma once

#include "rows.h"

typedef struct RowsJob {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *make, *makefile;
  const char *pattern; // empty for the first row
  Settings overrides;  // from make's command line
  bool view;
} RowsJob;

// In the order of the C locale.
Strings paths_matching(Arena *arena, const char *pattern);
// Runs the job's make with these arguments, its output going to `log` unless that is -1. Returns the status
// as waitpid gives it, or -1 after an error.
int run_make(const RowsJob *job, Strings arguments, int log);

// A row's folder, test-LABEL (folder.c).

// Makes and locks the folder, and empties it unless all that is there was built from the same settings,
// Makefile and tools. Returns the lock, or -1 after an error.
int folder_enter(const RowsJob *job, const char *folder, Settings settings);
// Unless `finished`, the next run starts afresh: a make that was killed may have left half a file.
void folder_leave(const RowsJob *job, const char *folder, int lock, bool finished);
bool folders_remove(const RowsJob *job);

// What is shown under a row's result (notices.c).

void show_notices(Arena *arena, const char *folder);
void show_failure(Arena *arena, const char *folder);
