// Runs a kernel through the passes, on a stack that is deep enough.
#include "compile.h"

#include "pipeline.h"

#include <pthread.h>

// Returns the compilation, or NULL after an error.
static void *run_passes(void *data) {
  Compilation *compilation = data;
  while (!compilation->finished)
    if (!run_next_pass(compilation)) return NULL;
  return compilation;
}

// Every pass recurses over trees, and the deepest that the limits allow outgrow a default stack.
bool compile(Arena *arena, Diagnostics *diagnostics, const CompileOptions *options, const Source *source,
             Outputs *outputs) {
  enum { STACK_BYTES = 512 << 20 };
  *outputs = (Outputs){{.arena = arena}, {.arena = arena}, {.arena = arena}};
  Compilation compilation = {.unit = {.arena = arena, .diagnostics = diagnostics, .options = options},
                             .source = source,
                             .outputs = outputs};
  int errors = diagnostics->errors;
  void *done = NULL;
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
      pthread_create(&thread, &attributes, run_passes, &compilation) == 0)
    pthread_join(thread, &done);
  else
    done = run_passes(&compilation);
  pthread_attr_destroy(&attributes);
  return done && diagnostics->errors == errors;
}
