// Runs the stages in order: parse, check, lower, optimize, vectorize, generate.
#include "compile.h"

#include "base/file.h"
#include "front/handler_files.h"
#include "lower/lower.h"
#include "syntax/import.h"

#include <pthread.h>
#include <string.h>

typedef struct Job {
  Unit unit;
  const Source *source;
  Outputs *outputs;
  bool succeeded;
} Job;

// The parameters' values, for messages and for the listing's first line.
static const char *describe_bindings(const Unit *unit, const Interface *interface) {
  Text text = {.arena = unit->arena};
  VEC_EACH (setting, unit->options->settings) {
    const char *name = string_nfc(unit->arena, *setting, strcspn(*setting, "="));
    bool is_param = false;
    VEC_EACH (param, interface->parameters) is_param |= string_equal(param->name, name);
    if (is_param) text_printf(&text, "%s%s", text.length ? " " : "", *setting);
  }
  return text_string(&text);
}

static bool generate(IrProgram *program, Dump dump, Outputs *outputs) {
  if (dump == DUMP_LOWERED) ir_dump(program, &outputs->dump);
  ir_optimize(program);
  ir_vectorize(program);
  if (dump == DUMP_IR) ir_dump(program, &outputs->dump);
  if (!ir_generate(program, &outputs->listing, dump == DUMP_TASKS ? &outputs->dump : NULL)) return false;
  if (dump == DUMP_ASM) outputs->dump = outputs->listing;
  return true;
}

static bool run_stages(Unit *unit, const Source *source, Outputs *outputs) {
  const CompileOptions *options = unit->options;
  AstNode *kernel = parse_kernel(unit, source);
  if (!kernel) return false;
  if (options->dump == DUMP_AST) {
    ast_dump(kernel, &outputs->dump);
    return true;
  }
  IrProgram program = {.arena = unit->arena,
                       .diagnostics = unit->diagnostics,
                       .machine = options->machine ? options->machine : machine_find(NULL),
                       .name = path_stem(unit->arena, source->path),
                       .explain = options->explain};
  Checked checked;
  Interface interface;
  if (!check_kernel(unit, kernel, &checked) || !lower_kernel(unit, &checked, &program, &interface))
    return false;
  program.bindings = describe_bindings(unit, &interface);
  if (!options->collect) return generate(&program, options->dump, outputs);
  write_offered_handlers(unit, &interface, &outputs->handlers);
  return true;
}

static void *run_job(void *data) {
  Job *job = data;
  int errors = job->unit.diagnostics->errors;
  job->succeeded =
      run_stages(&job->unit, job->source, job->outputs) && job->unit.diagnostics->errors == errors;
  return NULL;
}

// Every stage recurses over trees, and the deepest that the limits allow outgrow a default stack.
bool compile(Arena *arena, Diagnostics *diagnostics, const CompileOptions *options, const Source *source,
             Outputs *outputs) {
  enum { STACK_BYTES = 512 << 20 };
  *outputs = (Outputs){{.arena = arena}, {.arena = arena}, {.arena = arena}};
  Job job = {{.arena = arena, .diagnostics = diagnostics, .options = options}, source, outputs, false};
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
      pthread_create(&thread, &attributes, run_job, &job) == 0)
    pthread_join(thread, NULL);
  else
    run_job(&job);
  pthread_attr_destroy(&attributes);
  return job.succeeded;
}
