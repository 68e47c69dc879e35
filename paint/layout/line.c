// Building and blending lines of runs.
#include "layout/line.h"

#include <limits.h>

enum { CACHE_BITS = 12 };

// Recent results of blends. A collision only costs the time to blend again.
struct BlendCache {
  uint64_t blenders;
  struct CachedBlend {
    uint64_t blender;
    const void *a, *b, *result;
  } entries[1 << CACHE_BITS];
};

LineBuilder *line_begin(Paint *paint) {
  LineBuilder *builder = paint->spare_builders;
  if (!builder) {
    builder = ARENA_NEW(paint->arena, LineBuilder);
    builder->line = arena_alloc(paint->arena, sizeof(Line) + FABRIC_MAX_SIDE * sizeof(LineRun));
  }
  paint->spare_builders = builder->next_spare;
  builder->line->count = 0;
  return builder;
}

void line_add(LineBuilder *builder, int start, int end, const void *value) {
  if (!value || start >= end) return;
  Line *line = builder->line;
  LineRun *last = line->count ? &line->runs[line->count - 1] : NULL;
  if (last && last->end == start && last->value == value)
    last->end = end;
  else
    line->runs[line->count++] = (LineRun){start, end, value};
}

const Line *line_finish(Paint *paint, LineBuilder *builder) {
  builder->next_spare = paint->spare_builders;
  paint->spare_builders = builder;
  const Line *line = builder->line;
  return line->count ? paint_intern(paint, line, sizeof(Line) + line->count * sizeof(LineRun)) : NULL;
}

const void *line_at(const Line *line, int64_t at) {
  size_t low = 0, high = line ? line->count : 0;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (at < line->runs[middle].start)
      high = middle;
    else if (at >= line->runs[middle].end)
      low = middle + 1;
    else
      return line->runs[middle].value;
  }
  return NULL;
}

const Line *line_of_one_run(Paint *paint, int start, int end, const void *value) {
  LineBuilder *builder = line_begin(paint);
  line_add(builder, start, end, value);
  return line_finish(paint, builder);
}

const Line *line_mirror(Paint *paint, const Line *line, int length) {
  LineBuilder *builder = line_begin(paint);
  for (size_t i = line ? line->count : 0; i-- > 0;)
    line_add(builder, length - line->runs[i].end, length - line->runs[i].start, line->runs[i].value);
  return line_finish(paint, builder);
}

Blender blender_new(Paint *paint, const void *(*blend)(void *, const void *, const void *, int),
                    void *context) {
  if (!paint->blend_cache) paint->blend_cache = ARENA_NEW(paint->arena, struct BlendCache);
  return (Blender){blend, context, ++paint->blend_cache->blenders};
}

static const void *blend_values(Paint *paint, const Blender *blender, const void *a, const void *b, int at) {
  uint64_t hash = ((uintptr_t)a + 31 * (uintptr_t)b) * 0x9e3779b97f4a7c15U;
  struct CachedBlend *entry = &paint->blend_cache->entries[hash >> (64 - CACHE_BITS)];
  if (entry->blender == blender->id && entry->a == a && entry->b == b) return entry->result;
  const void *result = blender->blend(blender->context, a, b, at);
  *entry = (struct CachedBlend){blender->id, a, b, result};
  return result;
}

typedef struct Reader {
  const Line *line;
  int shift;
  size_t next;
} Reader;

// The value at `at`, which never goes back. Lowers `*until` to where that value changes.
static const void *read_at(Reader *reader, int at, int *until) {
  size_t count = reader->line ? reader->line->count : 0;
  while (reader->next < count && reader->line->runs[reader->next].end + reader->shift <= at) reader->next++;
  if (reader->next >= count) return NULL;
  const LineRun *run = &reader->line->runs[reader->next];
  bool inside = run->start + reader->shift <= at;
  int change = (inside ? run->end : run->start) + reader->shift;
  if (change < *until) *until = change;
  return inside ? run->value : NULL;
}

const Line *line_blend(Paint *paint, const Blender *blender, const Line *a, int a_shift, const Line *b,
                       int b_shift) {
  paint_charge(paint, paint->call, 1 + ((a ? a->count : 0) + (b ? b->count : 0)) / 4);
  Reader first = {a, a_shift, 0}, second = {b, b_shift, 0};
  LineBuilder *builder = line_begin(paint);
  for (int at = 0; at != INT_MAX;) {
    int until = INT_MAX;
    const void *from_a = read_at(&first, at, &until), *from_b = read_at(&second, at, &until);
    if (from_a || from_b) line_add(builder, at, until, blend_values(paint, blender, from_a, from_b, at));
    at = until;
  }
  return line_finish(paint, builder);
}
