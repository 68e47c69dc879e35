// Lines keep a layout's cost in step with its variety, not its area. A *run* is a stretch of cells with one
// value, and a *line* is a list of runs. A row of a region is a line whose values are tiles, and the region
// is a line whose values are rows. With tiles `a` and `b`:
//
//   y=2  a a a a b      row 1 = {0..4: a, 4..5: b}
//   y=1  a a a a b      row 2 = {0..5: b}
//   y=0  b b b b b      region = {0..1: row 2, 1..3: row 1}
//
// Lines and tiles are *interned*: there is one copy of each, so two are equal exactly if their pointers are.
// A rectangle of any size is then two runs, and rows that are alike are stored once.
//
// Nearly every operation is a *blend*. It walks two lines side by side, and asks a callback for the value of
// each stretch in which neither line changes. A blend of two regions blends their rows, whose callback blends
// their tiles. Results are cached by the pair of pointers, so a pair of rows that occurs a thousand times is
// usually worked on once.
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

// A line in the making. It has room for the longest, so builders are kept and used again.
typedef struct LineBuilder {
  Line *line;
  struct LineBuilder *next_spare;
} LineBuilder;

LineBuilder *line_begin(Paint *paint);
// Runs are added in ascending order. A NULL value adds nothing.
void line_add(LineBuilder *builder, int start, int end, const void *value);
// The builder may not be used after this.
const Line *line_finish(Paint *paint, LineBuilder *builder);
// NULL where the line has no value.
const void *line_at(const Line *line, int64_t at);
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
