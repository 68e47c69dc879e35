// Runs a kernel through the passes, on a stack that is deep enough.
//
// The vendor's kind of code can need more memory or task IDs than ours. If it does not fit, the kernel is
// compiled again with our own, so that `vendor` never stops a kernel from building.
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
static bool run_on_deep_stack(Compilation compilation) {
  enum { STACK_BYTES = 512 << 20 };
  Arena *arena = compilation.unit.arena;
  *compilation.outputs = (Outputs){{.arena = arena}, {.arena = arena}, {.arena = arena}};
  int errors = compilation.unit.diagnostics->errors;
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
  return done && compilation.unit.diagnostics->errors == errors;
}

// ---- Under `vendor`

// Stands between the two attempts and the caller's diagnostics.
typedef struct Relay {
  Diagnostics *to;
  Said said;
  bool did_not_fit, is_second;
} Relay;

static void relay_diagnostic(const Diagnostics *from, const Diagnostic *diagnostic) {
  Relay *relay = from->context;
  DiagnosticCode code = diagnostic->code;
  if (!relay->is_second &&
      (code == CODE_OUT_OF_PE_MEMORY || code == CODE_OUT_OF_TASK_IDS || code == CODE_OUT_OF_MICROTHREADS)) {
    relay->did_not_fit = true;
    return;
  }
  if (!said_add(&relay->said, diagnostic) && relay->is_second && diagnostic->severity != SEVERITY_ERROR)
    return;
  Diagnostic copy = *diagnostic;
  copy.arena = (Arena){0};
  say_diagnostic(relay->to, &copy);
}

static bool compile_for_vendor(Compilation compilation) {
  Relay relay = {.to = compilation.unit.diagnostics, .said.arena = compilation.unit.arena};
  int errors = relay.to->errors;
  compilation.unit.diagnostics = &(Diagnostics){.sink = relay_diagnostic, .context = &relay};
  bool compiled = run_on_deep_stack(compilation);
  if (!relay.did_not_fit || relay.to->errors > errors) return compiled;
  relay.is_second = compilation.own_code = true;
  if (!run_on_deep_stack(compilation)) return false;
  Diagnostic warning = diagnostic_warning(CODE_VENDOR_CODE_TOO_BIG, (Location){0},
                                          "the vendor's kind of code does not fit in a PE, so this kernel "
                                          "has our own, and its cycle counts do not "
                                          "predict the vendor's");
  warning.path = compilation.source->path;
  say_diagnostic(relay.to, &warning);
  return true;
}

bool compile(Arena *arena, Diagnostics *diagnostics, const CompileOptions *options, const Source *source,
             Outputs *outputs) {
  Compilation compilation = {.unit = {.arena = arena, .diagnostics = diagnostics, .options = options},
                             .source = source,
                             .outputs = outputs};
  return options->vendor ? compile_for_vendor(compilation) : run_on_deep_stack(compilation);
}
