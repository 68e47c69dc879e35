// Saying what became of each loop, and what the user could change.
//
// A function is copied for each kind of use and for each call that is inlined, and the copies of one loop may
// fare differently. So a message names the calls whose copies it is about.
#include "vectorize/explain.h"

enum { MOST_CALLS_NAMED = 4 };

static const struct {
  const char *reason, *advice;
} refusals[] = {
#define REFUSAL(name, reason, advice) [REFUSE_##name] = {reason, advice},
#include "vectorize/refusals.def"
#undef REFUSAL
};

static void note_call(void *context, IrStmt *stmt) {
  const IrStmt **callers = context;
  if (stmt->kind == IR_CALL && !callers[stmt->function->id]) callers[stmt->function->id] = stmt;
}

Explainer new_explainer(IrProgram *program) {
  Explainer explainer = {.program = program,
                         .callers = ARENA_ARRAY(program->arena, const IrStmt *, program->functions.count),
                         .said.arena = program->arena};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) ir_visit_block(&(*function)->body, note_call, (void *)explainer.callers);
  return explainer;
}

// An aside ends with what it is for.
static const char *probe_name(const IrStmt *probe) {
  const IrBlock *aside = probe->kind == IR_ASIDE ? &probe->function->body : NULL;
  return (aside ? aside->items[aside->count - 1] : probe)->kind == IR_ASSERT ? "assert" : "print";
}

static void describe_steps(Text *text, const VectorPlan *plan, const IrStmt *loop) {
  text_add(text, plan->level_count > 1 ? "this nest of loops became" : "this loop became");
  text_add(text, plan->steps.count > 1 ? " the vector instructions" : " the vector instruction");
  VEC_EACH (step, plan->steps)
    text_printf(text, "%s %s", step == plan->steps.items ? "" : ",", isa_ops[step->opcode].mnemonic);
  if (loop->is_interchanged) text_add(text, ", after the inner loop and the outer changed places");
  if (plan->conditions.count) text_add(text, "; a test before it falls back on scalar code");
}

static const char *describe_outcome(const VectorPlan *plan, const IrStmt *loop) {
  Text text = {.arena = plan->program->arena};
  if (plan->refusal) {
    text_printf(&text, "this loop is not a vector instruction: %s", refusals[plan->refusal].reason);
    if (refusals[plan->refusal].advice) text_printf(&text, "; %s", refusals[plan->refusal].advice);
  } else if (plan->steps.count) {
    describe_steps(&text, plan, loop);
  } else {
    text_add(&text, "this loop only prints or asserts, so it takes no cycles");
  }
  return text_string(&text);
}

static void add_call(Text *text, Location at) {
  text_printf(text, "%s%s:%d", text->length ? " from " : "", at.source->path, location_line(at));
}

// An inlined copy lists its calls from the outermost in, and a message goes the other way.
static void add_inlined_calls(Text *text, const IrInlining *inlining) {
  if (!inlining) return;
  add_inlined_calls(text, inlining->inner);
  add_call(text, inlining->at);
}

static void name_copy(const Explainer *explainer, const IrStmt *loop, Explanation *explanation) {
  Text calls = {.arena = explainer->program->arena};
  const IrInlining *innermost = loop->inlining;
  while (innermost && innermost->inner) innermost = innermost->inner;
  const IrStmt *call = explainer->callers[explainer->function->id];
  if (!innermost && !call) return;
  explanation->function = (innermost ? innermost->function : explainer->function)->name;
  add_inlined_calls(&calls, loop->inlining);
  if (call) add_call(&calls, call->at);
  if (call) add_inlined_calls(&calls, call->inlining);
  VEC_EACH (named, explanation->calls)
    if (string_equal(*named, text_string(&calls))) return;
  if (explanation->calls.count <= MOST_CALLS_NAMED)
    VEC_PUSH(explainer->program->arena, explanation->calls, text_string(&calls));
}

void explain_loop(Explainer *explainer, const VectorPlan *plan, const IrStmt *loop) {
  IrProgram *program = explainer->program;
  if (plan->refusal == REFUSE_PROBE) {
    Diagnostic warning = diagnostic_warning(
        CODE_PROBE_IN_LOOP, plan->probe->at,
        "this `%s` keeps its loop from becoming a vector instruction, so the loop takes more cycles",
        probe_name(plan->probe));
    say_once(program->diagnostics, &explainer->said, &warning);
  }
  if (!program->explain || loop->is_unexplained) return;
  const char *text = describe_outcome(plan, loop);
  const char *key =
      arena_printf(program->arena, "%p %u %s", (const void *)loop->at.source, loop->at.offset, text);
  Explanation *explanation = table_find(&explainer->known, key);
  if (!explanation) {
    explanation =
        arena_copy(program->arena, &(Explanation){.at = loop->at, .text = text}, sizeof *explanation);
    table_set(program->arena, &explainer->known, key, explanation);
    VEC_PUSH(program->arena, explainer->list, explanation);
  }
  name_copy(explainer, loop, explanation);
}

void say_explanations(Explainer *explainer) {
  VEC_EACH (each, explainer->list) {
    const Explanation *explanation = *each;
    Text text = {.arena = explainer->program->arena};
    text_add(&text, explanation->text);
    for (size_t k = 0; k < explanation->calls.count; k++) {
      if (k == 0) text_printf(&text, " (in `%s`, as called at ", explanation->function);
      text_printf(&text, "%s%s", k ? ", " : "",
                  k < MOST_CALLS_NAMED ? explanation->calls.items[k] : "and more");
    }
    if (explanation->calls.count) text_add(&text, ")");
    Diagnostic note =
        diagnostic_new(SEVERITY_NOTE, CODE_LOOP_EXPLAINED, explanation->at, "%s", text_string(&text));
    note.subject = note.text;
    say_diagnostic(explainer->program->diagnostics, &note);
  }
}
