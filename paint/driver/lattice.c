// An image lists its tiles as *lattices*: so many columns and rows, with a step in each direction. This
// covers a layout with few of them. In one direction a lattice is a *stride*, which is a start, a count and a
// step. The row `a b a b a b` is two strides: `a` from 0 and `b` from 1, each 3 times with step 2.
//
// We find the strides of each distinct row. Then we take each stride as a value, list the rows that have it,
// and find the strides of that list in the same way. A stride of strides is a lattice, so a checkerboard of
// any size is four. The search is greedy: from the first run not yet covered, it tries the distance to each
// of the next few runs as the step, and keeps the one that repeats most. The cover is exact, but need not be
// the smallest.
#include "driver/lattice.h"

enum { MAX_RUNS_IN_PERIOD = 8 };

// The cells start + i * step, for i < count. It has no padding, so that it can be a key.
typedef struct Stride {
  const void *value;
  int64_t start, count, step;
} Stride;

typedef VEC(Stride) Strides;

// The runs of one value along one direction.
typedef struct Runs {
  const void *value;
  VEC(LineRun) runs;
} Runs;

typedef struct RunsByValue {
  Table known;
  VEC(Runs *) in_order;
} RunsByValue;

static void add_run(Arena *arena, RunsByValue *all, const void *key, size_t size, LineRun run) {
  Runs *runs = table_get(&all->known, key, size);
  if (!runs) {
    runs = ARENA_NEW(arena, Runs);
    runs->value = run.value;
    table_put(arena, &all->known, key, size, runs);
    VEC_PUSH(arena, all->in_order, runs);
  }
  LineRun *last = runs->runs.count ? &runs->runs.items[runs->runs.count - 1] : NULL;
  if (last && last->end == run.start)
    last->end = run.end;
  else
    VEC_PUSH(arena, runs->runs, run);
}

static int count_repeats(const uint16_t *length_at, int start, int step) {
  int count = 1;
  while (start + count * step < FABRIC_MAX_SIDE && length_at[start + count * step] == length_at[start])
    count++;
  return count;
}

// `length_at` is zero before and after; between, it holds the length of each run that is not yet covered.
static void find_strides(Arena *arena, const Runs *runs, uint16_t *length_at, Strides *strides) {
  const LineRun *items = runs->runs.items;
  VEC_EACH (run, runs->runs) length_at[run->start] = (uint16_t)(run->end - run->start);
  for (size_t i = 0; i < runs->runs.count; i++) {
    int start = items[i].start, length = length_at[start], count = 1, step = 1;
    if (!length) continue;
    for (size_t next = i + 1; next < runs->runs.count && next <= i + MAX_RUNS_IN_PERIOD; next++) {
      int repeats = count_repeats(length_at, start, items[next].start - start);
      if (repeats <= count) continue;
      count = repeats;
      step = items[next].start - start;
    }
    // Repeated runs are covered run by run, or cell by cell across the runs, whichever takes fewer.
    for (int k = 0; k < (length < count ? length : count); k++)
      VEC_PUSH(arena, *strides,
               length < count ? (Stride){runs->value, start + k, count, step}
                              : (Stride){runs->value, start + k * step, length, 1});
    for (int k = 0; k < count; k++) length_at[start + k * step] = 0;
  }
}

static Strides strides_of_all(Arena *arena, const RunsByValue *all, uint16_t *length_at) {
  Strides strides = {0};
  VEC_EACH (runs, all->in_order) find_strides(arena, *runs, length_at, &strides);
  return strides;
}

static const Strides *strides_of_row(Arena *arena, Table *known, const Line *row, uint16_t *length_at) {
  Strides *strides = table_get(known, (const void *)&row, sizeof row);
  if (strides) return strides;
  Arena scratch = {0};
  RunsByValue all = {0};
  LINE_EACH (run, row) add_run(&scratch, &all, (const void *)&run->value, sizeof run->value, *run);
  Strides found = strides_of_all(&scratch, &all, length_at);
  found.items = arena_copy(arena, found.items, found.count * sizeof(Stride));
  arena_free(&scratch);
  strides = arena_copy(arena, &found, sizeof found);
  table_put(arena, known, (const void *)&row, sizeof row, strides);
  return strides;
}

Cover cover_with_lattices(Arena *arena, const Line *rows) {
  Arena scratch = {0};
  uint16_t *length_at = ARENA_ARRAY(&scratch, uint16_t, FABRIC_MAX_SIDE);
  Table known_rows = {0};
  RunsByValue by_stride = {0};
  LINE_EACH (band, rows) {
    const Strides *strides = strides_of_row(&scratch, &known_rows, band->value, length_at);
    VEC_EACH (stride, *strides)
      add_run(&scratch, &by_stride, stride, sizeof *stride, (LineRun){band->start, band->end, stride});
  }
  Cover cover = {0};
  Strides columns = strides_of_all(&scratch, &by_stride, length_at);
  VEC_EACH (up, columns) {
    const Stride *across = up->value;
    Lattice tiles = {(uint16_t)across->start, (uint16_t)up->start,    (uint16_t)across->count,
                     (uint16_t)up->count,     (uint16_t)across->step, (uint16_t)up->step};
    VEC_PUSH(arena, cover, (Covered){tiles, across->value});
  }
  arena_free(&scratch);
  return cover;
}
