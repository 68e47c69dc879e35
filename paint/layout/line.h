// A line is an interned list of runs of equal values. A row is a line of tiles, and a region a line of rows,
// so a rectangle of any size is two runs, and rows that are alike are stored and worked on once.
#pragma once

#include "context.h"

// The cells from `start` up to, but not including, `end`.
typedef struct LineRun {
  int32_t start, end;
  const void *value;
} LineRun;

// Runs ascend, and those that touch differ. The empty line is NULL.
typedef struct Line {
  size_t count;
  LineRun runs[];
} Line;

// Laid out as the longest Line. Only `count` needs a first value.
typedef struct LineBuilder {
  size_t count;
  LineRun runs[FABRIC_MAX_HEIGHT];
} LineBuilder;

// Runs are added in ascending order. A NULL value adds nothing.
void line_add(LineBuilder *builder, int start, int end, const void *value);
const Line *line_finish(Paint *paint, const LineBuilder *builder);
const Line *line_of_one_run(Paint *paint, int start, int end, const void *value);
const Line *line_mirror(Paint *paint, const Line *line, int length);

// Makes the value for a stretch, starting `at`, where at least one of two lines has one.
typedef struct Blender {
  const void *(*blend)(void *context, const void *a, const void *b, int at);
  void *context;
  uint64_t id;
} Blender;

// `blend` must give the same for the same values: its results are remembered, and it may not be asked again.
Blender blender_new(Paint *paint, const void *(*blend)(void *, const void *, const void *, int),
                    void *context);
const Line *line_blend(Paint *paint, const Blender *blender, const Line *a, int a_shift, const Line *b,
                       int b_shift);

#define LINE_EACH(run, line)                                                                                 \
  for (const LineRun *(run) = (line) ? (line)->runs : NULL; (run) && (run) < (line)->runs + (line)->count;   \
       (run)++)
