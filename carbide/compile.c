// Runs a kernel through the passes, on a stack that is deep enough.
//
// The vendor's kind of code can need more memory, microthreads or task IDs than ours, and so do the waits
// that give way without the source asking. Copies of functions and faster loops need more memory too. A
// kernel that does not fit is compiled again without one after another of these, so that none stops it from
// building. What `debug` keeps is given up before all of them.
#include "compile.h"

#include "base/stack.h"
#include "pipeline.h"

// Returns the compilation, or NULL after an error.
static void *run_passes(void *data) {
  Compilation *compilation = data;
  while (!compilation->finished)
    if (!run_next_pass(compilation)) return NULL;
  return compilation;
}

static bool run_attempt(Compilation compilation) {
  Arena *arena = compilation.unit.arena;
  *compilation.outputs = (Outputs){{.arena = arena}, {.arena = arena}, {.arena = arena}};
  int errors = compilation.unit.diagnostics->errors;
  return run_on_deep_stack(run_passes, &compilation) && compilation.unit.diagnostics->errors == errors;
}

// ---- Trying again

enum { THRIFT_USUAL = THRIFT_OPTIMIZED | THRIFT_OWN_CODE };
static const unsigned attempts[] = {0,
                                    THRIFT_TRANSFERS,
                                    THRIFT_OPTIMIZED,
                                    THRIFT_USUAL,
                                    THRIFT_USUAL | THRIFT_SPARING,
                                    THRIFT_USUAL | THRIFT_COMPACT,
                                    THRIFT_USUAL | THRIFT_FRUGAL,
                                    THRIFT_USUAL | THRIFT_FRUGAL | THRIFT_COMPACT};

// Stands between the attempts and the caller's diagnostics.
typedef struct Relay {
  Diagnostics *to;
  Said said;
  const CompileOptions *options;
  size_t attempt, next;      // the latter is 0 unless this attempt has not fitted, and another may
  VEC(Diagnostic) explained; // held back, since they are true only of the attempt that is kept
} Relay;

// The next one that could mend a shortage, or 0.
static size_t next_attempt(const Relay *relay, DiagnosticCode code) {
  if (code != CODE_OUT_OF_PE_MEMORY && code != CODE_OUT_OF_TASK_IDS && code != CODE_OUT_OF_MICROTHREADS)
    return 0;
  unsigned helps = THRIFT_FRUGAL | (relay->options->vendor ? THRIFT_OWN_CODE : 0) |
                   (relay->options->debug ? THRIFT_TRANSFERS | THRIFT_OPTIMIZED : 0) |
                   (code == CODE_OUT_OF_PE_MEMORY ? THRIFT_SPARING | THRIFT_COMPACT : 0);
  for (size_t next = relay->attempt + 1; next < COUNT_OF(attempts); next++)
    if (attempts[next] & ~attempts[relay->attempt] & helps) return next;
  return 0;
}

static void relay_diagnostic(const Diagnostics *from, const Diagnostic *diagnostic) {
  Relay *relay = from->context;
  Diagnostic copy = *diagnostic;
  copy.arena = (Arena){0};
  if (next_attempt(relay, diagnostic->code)) {
    relay->next = next_attempt(relay, diagnostic->code);
  } else if (diagnostic->code == CODE_LOOP_EXPLAINED) {
    copy.subject = copy.text = arena_printf(relay->said.arena, "%s", diagnostic->text);
    VEC_PUSH(relay->said.arena, relay->explained, copy);
  } else if (said_add(&relay->said, diagnostic) || !relay->attempt ||
             diagnostic->severity == SEVERITY_ERROR) {
    say_diagnostic(relay->to, &copy);
  }
}

static void warn_of_thrift(Diagnostics *diagnostics, const Compilation *compilation) {
  const CompileOptions *options = compilation->unit.options;
  const struct {
    bool holds;
    DiagnosticCode code;
    const char *text;
  } warnings[] = {
      {options->debug && compilation->thrift & THRIFT_OPTIMIZED, CODE_TOO_BIG_TO_DEBUG,
       "this kernel does not fit in a PE with all that `debug` keeps, so it is optimized as usual, and fabdb "
       "may not be able to show some of its locals"},
      {options->vendor && compilation->thrift & THRIFT_OWN_CODE, CODE_VENDOR_CODE_TOO_BIG,
       "the vendor's kind of code does not fit in a PE, so this kernel has our own, and its "
       "cycle counts do not predict the vendor's"},
      {compilation->thrift & THRIFT_FRUGAL, CODE_WAITS_HOLD_THE_CORE,
       "waits hold the core, as the kernel fits in a PE no other way: a handler that lacks an "
       "argument keeps other handlers from running, and a background transfer that computes may "
       "get no turns; use less memory, or fewer transfers at once"},
  };
  for (size_t k = 0; k < COUNT_OF(warnings); k++) {
    if (!warnings[k].holds) continue;
    Diagnostic warning = diagnostic_warning(warnings[k].code, (Location){0}, "%s", warnings[k].text);
    warning.path = compilation->source->path;
    say_diagnostic(diagnostics, &warning);
  }
}

bool compile(Arena *arena, Diagnostics *diagnostics, const CompileOptions *options, const Source *source,
             Outputs *outputs) {
  Relay relay = {.to = diagnostics, .said.arena = arena, .options = options};
  int errors = diagnostics->errors;
  Diagnostics relayed = {.sink = relay_diagnostic, .context = &relay};
  Compilation compilation = {.unit = {.arena = arena, .diagnostics = &relayed, .options = options},
                             .source = source,
                             .outputs = outputs};
  bool fits;
  while (!(fits = run_attempt(compilation)) && relay.next && diagnostics->errors == errors) {
    relay = (Relay){diagnostics, relay.said, options, .attempt = relay.next};
    compilation.thrift = attempts[relay.attempt];
  }
  VEC_EACH (note, relay.explained) say_diagnostic(diagnostics, note);
  if (fits) warn_of_thrift(diagnostics, &compilation);
  return fits;
}
