// Paint programs, parsed and evaluated. No kernel is compiled.
#include "fuzz.h"
#include "language/evaluate.h"

// Reaching the real limit takes seconds under the sanitizers, and shows no more.
enum { STEPS_ALLOWED = 100000 };

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  const Source *source =
      source_from_bytes(arena, diagnostics, PROJECT_FOLDER "/lib/paint/fuzz.paint", bytes, length);
  if (!source) return false;
  if (fuzz_reaches_outside(source)) return true;
  PaintOptions options = {.arch = machine_find(NULL)->name, .portable = length % 2};
  VEC_PUSH(arena, options.settings, (PaintSetting){"N", "4"});
  VEC_PUSH(arena, options.settings, (PaintSetting){"W", "3"});
  VEC_PUSH(arena, options.settings, (PaintSetting){"H", "2"});
  Paint paint = {arena, diagnostics, &options, source, .steps = MAX_STEPS - STEPS_ALLOWED};
  Region layout;
  return paint_evaluate(&paint, &layout);
}
