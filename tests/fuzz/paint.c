// Paint programs, parsed and evaluated. No kernel is compiled.
#include "base/text.h"
#include "fuzz.h"
#include "language/evaluate.h"

#include <string.h>

// Reaching the real limit takes seconds under the sanitizers, and shows no more.
enum { STEPS_ALLOWED = 100000 };

static const char PATH[] = PROJECT_FOLDER "/lib/paint/fuzz.paint";

typedef struct Input {
  const uint8_t *bytes;
  size_t length;
} Input;

// An input may include the library's files, which lie beside it, and no others.
static const char *find_beside(void *context, Arena *arena, const char *folder, const char *name) {
  return strchr(name, '/') ? NULL : DISK_SOURCES.find(context, arena, folder, name);
}

static const void *read_input(void *context, Arena *arena, const char *path, size_t limit, size_t *length) {
  if (!string_equal(path, PATH)) return DISK_SOURCES.read(context, arena, path, limit, length);
  const Input *input = context;
  *length = input->length < limit ? input->length : limit;
  return arena_copy(arena, input->bytes, *length);
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  SourceProvider sources = {find_beside, read_input, DISK_SOURCES.identify, &(Input){bytes, length}};
  PaintOptions options = {.arch = machine_find(NULL)->name, .sources = &sources, .portable = length % 2};
  VEC_PUSH(arena, options.settings, (PaintSetting){"N", "4"});
  VEC_PUSH(arena, options.settings, (PaintSetting){"W", "3"});
  VEC_PUSH(arena, options.settings, (PaintSetting){"H", "2"});
  Paint paint = {arena, diagnostics, &options, .steps = MAX_STEPS - STEPS_ALLOWED};
  Region layout;
  return paint_evaluate(&paint, PATH, &layout);
}
