// Replaces each loop nest that has a plan by vector instructions, and says what became of each loop.
#include "vectorize/vectorize.h"

#include "vectorize/plan.h"

enum { MOST_SCRATCH_WORDS = 4096 };

typedef struct LoopPass {
  Vectorizer vectorizer;
  Said said; // inlining copies loops, but each thing is said once
} LoopPass;

// An aside ends with what it is for.
static const char *probe_name(const IrStmt *probe) {
  const IrBlock *aside = probe->kind == IR_ASIDE ? &probe->function->body : NULL;
  return (aside ? aside->items[aside->count - 1] : probe)->kind == IR_ASSERT ? "assert" : "print";
}

static void explain(LoopPass *pass, const VectorPlan *plan, const IrStmt *loop, bool vectorized) {
  IrProgram *program = plan->program;
  if (plan->probe && !plan->refusal && !vectorized) {
    Diagnostic warning = diagnostic_warning(
        CODE_PROBE_IN_LOOP, plan->probe->at,
        "this `%s` keeps its loop from becoming a vector instruction, so the loop takes more cycles",
        probe_name(plan->probe));
    say_once(program->diagnostics, &pass->said, &warning);
  }
  if (!program->explain) return;
  Text text = {.arena = program->arena};
  if (vectorized && !plan->steps.count) {
    text_add(&text, "this loop only prints or asserts, so it takes no cycles");
  } else if (vectorized) {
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
// as a microthread can then run it without the core.
static bool suits_vendor(VectorPlan *plan) {
  if (!plan->program->vendor_code) return true;
  if (plan->steps.count > 1)
    return refuse(plan, "it takes several operations, and `vendor` leaves such a loop scalar");
  const VectorStep *step = &plan->steps.items[0];
  return plan->endless || (plan->threaded && step_waits(step)) || !is_scalar_for_vendor(plan, step) ||
         refuse(plan, "`vendor` makes no vector instruction of its operation");
}

// A microthread cannot wake a thread until its instruction ends, so each element must be one of its own.
static bool suits_awaits(VectorPlan *plan) {
  bool gives_way = false, changes = false;
  IR_EACH (stmt, *plan->body) {
    gives_way |= stmt->threaded == THREADED && ir_stmt_waits(stmt);
    changes |= ir_changes_awaited(plan->program, stmt);
  }
  return !gives_way || !changes || refuse(plan, "an `await` must see each change that it makes");
}

static bool only_probes(const IrBlock *body) {
  IR_EACH (stmt, *body)
    if (!ir_is_probe(stmt)) return false;
  return true;
}

static bool emit_loop(VectorPlan *plan, IrBlock *out, IrStmt *loop) {
  if (loop->kind == IR_LOOP) return refuse(plan, "only a loop over a range can be one");
  if (!find_nest(plan, loop)) return false;
  if (only_probes(plan->body) && rehearse_loop(plan, out)) return true;
  return plan_steps(plan) && suits_vendor(plan) && suits_awaits(plan) && keeps_order(plan) &&
         emit_plan(plan, out);
}

static bool vectorize_loop(LoopPass *pass, IrBlock *out, IrStmt *loop) {
  VectorPlan plan = {.vectorizer = &pass->vectorizer, .program = pass->vectorizer.program};
  size_t first = out->count;
  bool vectorized = emit_loop(&plan, out, loop);
  if (vectorized) ir_hand_cues(plan.program, plan_cues(&plan), out, first);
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

static Vectorizer new_vectorizer(IrProgram *program) {
  int64_t budget = spare_words(program) / 4;
  return (Vectorizer){.program = program,
                      .uses = count_temp_uses(program),
                      .scratch_budget = budget < MOST_SCRATCH_WORDS ? budget : MOST_SCRATCH_WORDS};
}

void vectorize(IrProgram *program) {
  LoopPass pass = {.vectorizer = new_vectorizer(program), .said.arena = program->arena};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) vectorize_block(&pass, &(*function)->body);
}

// What stands before the loop runs once, at the start.
static bool is_one_transfer(Vectorizer vectorizer, const IrBlock *body) {
  VectorPlan plan = {.vectorizer = &vectorizer, .program = vectorizer.program};
  IrBlock discarded = {0};
  IrStmt *loop = body->count ? body->items[body->count - 1] : NULL;
  if (!loop || loop->kind != IR_FOR) return !loop;
  for (size_t i = 0; i + 1 < body->count; i++)
    if (body->items[i]->kind != IR_SET || ir_stmt_waits(body->items[i])) return false;
  return emit_loop(&plan, &discarded, loop) && ir_is_threaded_transfer(discarded.items[discarded.count - 1]);
}

// Each trial has its own copy of the vectorizer, so it uses up nothing for the next.
bool are_single_transfers(IrProgram *program, IrBlock spawns) {
  Vectorizer vectorizer = new_vectorizer(program);
  IR_EACH (spawn, spawns)
    if (!is_one_transfer(vectorizer, &spawn->body)) return false;
  return true;
}
