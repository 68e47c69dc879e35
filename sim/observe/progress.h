// The line that shows a long run's progress. It appears only on a terminal, and never in a log.
#pragma once

#include "simulation.h"

typedef struct ProgressLine {
  double started, shown_at; // in seconds
  uint64_t shown_cycle;
  bool shown;
  double quiet_since;
} ProgressLine;

// Starts the clock. If `wanted` and standard error is a terminal, the run of `options` will draw the line.
void progress_start(ProgressLine *line, RunOptions *options, bool wanted);
// Call it before writing to `out`. Unless that is a file, it may lead to the same terminal, so the line is
// wiped, and stays away until there has been a second of quiet.
void progress_make_way(ProgressLine *line, FILE *out);
// Wipes the line, and returns the seconds since the start.
double progress_end(ProgressLine *line);
