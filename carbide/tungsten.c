// Runs the passes as far as `lower`, in memory of their own.
#include "tungsten.h"

#include "compile.h"

bool tungsten_check(Diagnostics *diagnostics, const CompileOptions *options, const char *path) {
  Arena arena = {0};
  CompileOptions checking = *options;
  checking.check_only = true;
  const Source *source = source_load(&arena, diagnostics, options->sources, path, (Location){0});
  Outputs outputs;
  bool is_right = source && compile(&arena, diagnostics, &checking, source, &outputs);
  arena_free(&arena);
  return is_right;
}
