// Replaces each loop nest that has a plan by vector instructions, and says what became of each loop.
#include "vectorize/vectorize.h"

#include "vectorize/plan.h"

enum { MOST_SCRATCH_WORDS = 4096 };

typedef struct LoopPass {
  Vectorizer vectorizer;
  Said said; // inlining copies loops, but each thing is said once
} LoopPass;

static void explain(LoopPass *pass, const VectorPlan *plan, const IrStmt *loop, bool vectorized) {
  IrProgram *program = plan->program;
  if (plan->probe && !plan->refusal) {
    Diagnostic warning = diagnostic_warning(
        CODE_PROBE_IN_LOOP, plan->probe->at,
        "this `%s` keeps its loop from becoming a vector instruction, so the loop takes more cycles",
        plan->probe->kind == IR_PRINT ? "print" : "assert");
    say_once(program->diagnostics, &pass->said, &warning);
  }
  if (!program->explain) return;
  Text text = {.arena = program->arena};
  if (vectorized) {
    text_add(&text, plan->level_count > 1 ? "this nest of loops became" : "this loop became");
    text_add(&text, plan->steps.count > 1 ? " the vector instructions" : " the vector instruction");
    VEC_EACH (step, plan->steps)
      text_printf(&text, "%s %s", step == plan->steps.items ? "" : ",", isa_ops[step->opcode].mnemonic);
  } else {
    text_printf(&text, "this loop is not a vector instruction: %s",
                plan->refusal ? plan->refusal : "it holds a `print` or an `assert`");
  }
  Diagnostic note = diagnostic_new(SEVERITY_NOTE, CODE_LOOP_EXPLAINED, loop->at, "%s", text_string(&text));
  note.subject = note.text;
  say_once(program->diagnostics, &pass->said, &note);
}

static bool moves_with_turns(const VectorPlan *plan, const StepOperand *operand) {
  for (int level = 0; operand->kind == STEP_MEMORY && level < plan->level_count; level++)
    if (operand->offset.steps[level]) return true;
  return false;
}

// The vendor widens and multiplies integers only one at a time, divides in a routine, and compares only to
// set a predicate. By now a product may have become a shift. Its multiply-add has one factor that stays the
// same, unless all of the products go to one sum.
static bool is_scalar_for_vendor(const VectorPlan *plan, const VectorStep *step) {
  const OpInfo *info = &isa_ops[step->opcode];
  switch (info->cost) {
  case COST_IMUL16:
  case COST_IMUL32:
  case COST_IDIV16:
  case COST_IDIV32:
  case COST_FDIV16:
  case COST_FDIV32: return true;
  default:
    return step->opcode == OP_ZEXT32 || step->opcode == OP_SEXT32 || step->opcode == OP_SLL16 ||
           step->opcode == OP_SLL32 || info->form == FORM_COMPARE ||
           (info->form == FORM_ACCUMULATE && moves_with_turns(plan, &step->operands[SLOT_D]));
  }
}

// The vendor's compiler makes no more than one instruction of a loop. A transfer of one instruction stays so,
// as that decides whether it runs freely in the background.
static bool suits_vendor(VectorPlan *plan) {
  if (!plan->program->vendor_code) return true;
  if (plan->steps.count > 1)
    return refuse(plan, "it takes several operations, and `vendor` leaves such a loop scalar");
  const VectorStep *step = &plan->steps.items[0];
  return plan->endless || (plan->threaded && step_waits(step)) || !is_scalar_for_vendor(plan, step) ||
         refuse(plan, "`vendor` makes no vector instruction of its operation");
}

static bool vectorize_loop(LoopPass *pass, IrBlock *out, IrStmt *loop) {
  VectorPlan plan = {.vectorizer = &pass->vectorizer, .program = pass->vectorizer.program};
  if (loop->kind == IR_LOOP) refuse(&plan, "only a loop over a range can be one");
  bool vectorized = !plan.refusal && find_nest(&plan, loop) && plan_steps(&plan) && suits_vendor(&plan) &&
                    keeps_order(&plan) && emit_plan(&plan, out);
  explain(pass, &plan, loop, vectorized);
  return vectorized;
}

// A vector instruction packs its own values, so the flush that follows it is not needed.
static bool absorb_flush(IrBlock *out, const IrStmt *flush) {
  IrStmt *last = out->count ? out->items[out->count - 1] : NULL;
  if (!last || last->kind != IR_VECTOR || last->packing != PACK_HOLD ||
      last->vector->operands[SLOT_D].channel != flush->channel)
    return false;
  last->packing = PACK_PAIRS;
  return true;
}

static void vectorize_block(LoopPass *pass, IrBlock *block) {
  IrBlock out = {0};
  IR_EACH (stmt, *block) {
    if (stmt->kind == IR_FLUSH && absorb_flush(&out, stmt)) continue;
    if ((stmt->kind == IR_FOR || stmt->kind == IR_LOOP) && vectorize_loop(pass, &out, stmt)) continue;
    if (stmt->kind == IR_FOR && pass->vectorizer.program->vendor_code)
      stream_loop(&pass->vectorizer, &out, stmt);
    for (size_t k = 0; ir_nested_block(stmt, k); k++) vectorize_block(pass, ir_nested_block(stmt, k));
    emit_single(&pass->vectorizer, &out, stmt);
  }
  *block = out;
}

void vectorize(IrProgram *program) {
  int64_t budget = spare_words(program) / 4;
  LoopPass pass = {
      .vectorizer = {.program = program,
                     .uses = count_temp_uses(program),
                     .scratch_budget = budget < MOST_SCRATCH_WORDS ? budget : MOST_SCRATCH_WORDS},
      .said.arena = program->arena};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) vectorize_block(&pass, &(*function)->body);
}
