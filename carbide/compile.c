// Runs a kernel through the passes, on a stack that is deep enough.
//
// The vendor's kind of code can need more memory, microthreads or task IDs than ours, and so do the waits
// that give way without the source asking. A kernel that does not fit is compiled again without the first,
// and then without the second, so that neither ever stops it from building.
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

// ---- Trying again

// Stands between the attempts and the caller's diagnostics.
typedef struct Relay {
  Diagnostics *to;
  Said said;
  bool did_not_fit, is_repeat, is_last;
} Relay;

static void relay_diagnostic(const Diagnostics *from, const Diagnostic *diagnostic) {
  Relay *relay = from->context;
  DiagnosticCode code = diagnostic->code;
  if (!relay->is_last &&
      (code == CODE_OUT_OF_PE_MEMORY || code == CODE_OUT_OF_TASK_IDS || code == CODE_OUT_OF_MICROTHREADS)) {
    relay->did_not_fit = true;
    return;
  }
  if (!said_add(&relay->said, diagnostic) && relay->is_repeat && diagnostic->severity != SEVERITY_ERROR)
    return;
  Diagnostic copy = *diagnostic;
  copy.arena = (Arena){0};
  say_diagnostic(relay->to, &copy);
}

static void warn_of_thrift(Diagnostics *diagnostics, const Compilation *compilation) {
  static const struct {
    DiagnosticCode code;
    const char *text;
  } warnings[] = {
      [THRIFT_OWN_CODE] =
          {CODE_VENDOR_CODE_TOO_BIG,
           "the vendor's kind of code does not fit in a PE, so this kernel has our own, and its "
           "cycle counts do not predict the vendor's"},
      [THRIFT_FRUGAL] =
          {CODE_WAITS_HOLD_THE_CORE,
           "waits hold the core, as the kernel fits in a PE no other way: a handler that lacks an "
           "argument keeps other handlers from running, and a background transfer that computes may "
           "get no turns; use less memory, or fewer transfers at once"},
  };
  Thrift first = compilation->unit.options->vendor ? THRIFT_OWN_CODE : THRIFT_FRUGAL;
  for (Thrift thrift = first; thrift <= compilation->thrift; thrift++) {
    Diagnostic warning =
        diagnostic_warning(warnings[thrift].code, (Location){0}, "%s", warnings[thrift].text);
    warning.path = compilation->source->path;
    say_diagnostic(diagnostics, &warning);
  }
}

bool compile(Arena *arena, Diagnostics *diagnostics, const CompileOptions *options, const Source *source,
             Outputs *outputs) {
  Relay relay = {.to = diagnostics, .said.arena = arena};
  int errors = diagnostics->errors;
  Diagnostics relayed = {.sink = relay_diagnostic, .context = &relay};
  Compilation compilation = {.unit = {.arena = arena, .diagnostics = &relayed, .options = options},
                             .source = source,
                             .outputs = outputs};
  while (!run_on_deep_stack(compilation)) {
    if (!relay.did_not_fit || diagnostics->errors > errors) return false;
    bool gives_up_vendor = options->vendor && compilation.thrift == THRIFT_NONE;
    compilation.thrift = gives_up_vendor ? THRIFT_OWN_CODE : THRIFT_FRUGAL;
    relay = (Relay){diagnostics, relay.said, .is_repeat = true, .is_last = !gives_up_vendor};
  }
  warn_of_thrift(diagnostics, &compilation);
  return true;
}
