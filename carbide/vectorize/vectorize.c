// Replaces each loop nest that has a plan by vector instructions.
#include "vectorize/vectorize.h"

#include "ir/scopes.h"
#include "vectorize/explain.h"

enum { MOST_SCRATCH_WORDS = 4096 };

typedef struct LoopPass {
  Vectorizer vectorizer;
  Explainer explainer;
} LoopPass;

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
           (info->form == FORM_ACCUMULATE && offset_moves(plan, &step->operands[SLOT_D].offset));
  }
}

// The vendor's compiler makes no more than one instruction of a loop. A transfer of one instruction stays so,
// as a microthread can then run it without the core.
static bool suits_vendor(VectorPlan *plan) {
  if (!plan->program->vendor_code) return true;
  const VectorStep *step = &plan->steps.items[0];
  if (plan->steps.count > 1 || step->operands[SLOT_D].value) return refuse(plan, REFUSE_VENDOR_STEPS);
  return plan->endless || (plan->threaded && step_waits(step)) || !is_scalar_for_vendor(plan, step) ||
         refuse(plan, REFUSE_VENDOR_OPERATION);
}

// A microthread cannot wake a thread until its instruction ends, so each element must be one of its own.
static bool suits_awaits(VectorPlan *plan) {
  bool gives_way = false, changes = false;
  IR_EACH (stmt, *plan->body) {
    gives_way |= stmt->threaded == THREADED && ir_stmt_waits(stmt);
    changes |= ir_changes_awaited(plan->program, stmt);
  }
  return !gives_way || !changes || refuse(plan, REFUSE_AWAITED);
}

// A plan with no steps is of a loop that only prints or asserts.
bool try_loop(VectorPlan *plan, IrStmt *loop, IrBlock *draft) {
  if (loop->kind == IR_LOOP) return refuse(plan, REFUSE_NO_RANGE);
  if (!find_nest(plan, loop) || !plan_steps(plan) || !suits_debugger(plan, loop)) return false;
  return !plan->steps.count || (suits_vendor(plan) && suits_awaits(plan) && order_steps(plan) &&
                                allocate_scratch(plan) && is_worthwhile(plan) && draft_plan(plan, draft));
}

static void vectorize_block(LoopPass *pass, IrBlock *block);

// The loop itself stays for when a condition fails. The plan has already read its bounds.
static void add_fallback(LoopPass *pass, const VectorPlan *plan, IrBlock *out, const IrBlock *draft) {
  IrProgram *program = plan->program;
  IrStmt *loop = plan->levels[0].loop;
  IrExpr *all = NULL;
  VEC_EACH (condition, plan->conditions)
    all = all ? ir_op(program, IR_AND, TYPE_I16, all, *condition, NULL) : *condition;
  IrStmt *test = ir_add(program, out, IR_IF, loop->at);
  test->value = all;
  test->rare_side = SIDE_OTHERWISE;
  test->body = *draft;
  loop->value = plan->levels[0].first;
  loop->limit = plan->levels[0].limit;
  ir_keep_as_fallback(loop);
  VEC_PUSH(program->arena, test->otherwise, loop);
  vectorize_block(pass, &test->otherwise);
}

static bool vectorize_loop(LoopPass *pass, IrBlock *out, IrStmt *loop) {
  IrProgram *program = pass->vectorizer.program;
  VectorPlan plan = {.vectorizer = &pass->vectorizer, .program = program};
  IrBlock rehearsal = {0}, draft = {0};
  if (try_loop(&plan, loop, &draft) && plan.probe && !rehearse_loop(program, &rehearsal, loop))
    refuse(&plan, plan.steps.count ? REFUSE_PROBE : REFUSE_NO_EFFECT);
  explain_loop(&pass->explainer, &plan, loop);
  if (plan.refusal) return false;
  size_t first = out->count;
  IrCues outer = loop->cues;
  loop->cues = (IrCues){0};
  ir_append_block(program, &rehearsal, &draft);
  ir_blur_loop(program, loop, &rehearsal, 0);
  ir_hand_cues(program, plan_cues(&plan), &rehearsal, 0);
  if (plan.steps.count) {
    reserve_scratch(&plan);
    ir_append_block(program, out, &plan.prelude);
  }
  if (plan.conditions.count)
    add_fallback(pass, &plan, out, &rehearsal);
  else
    ir_append_block(program, out, &rehearsal);
  ir_hand_cues(program, outer, out, first);
  return true;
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

Vectorizer new_vectorizer(IrProgram *program) {
  int64_t budget = spare_words(program) / 4;
  return (Vectorizer){.program = program,
                      .uses = count_temp_uses(program),
                      .counted_temps = program->temps.count,
                      .keeps_transfers = program->keeps_all && must_keep_transfers(program),
                      .scratch_budget = budget < MOST_SCRATCH_WORDS ? budget : MOST_SCRATCH_WORDS};
}

void vectorize(IrProgram *program) {
  LoopPass pass = {new_vectorizer(program), new_explainer(program)};
  IrFunctionList functions = ir_live_functions(program);
  VEC_EACH (function, functions) {
    pass.explainer.function = *function;
    vectorize_block(&pass, &(*function)->body);
  }
  say_explanations(&pass.explainer);
}

// What stands before the loop runs once, at the start.
static bool is_one_transfer(Vectorizer *vectorizer, const IrBlock *body) {
  VectorPlan plan = {.vectorizer = vectorizer, .program = vectorizer->program};
  IrBlock draft = {0};
  IrStmt *loop = body->count ? body->items[body->count - 1] : NULL;
  if (!loop || loop->kind != IR_FOR) return !loop;
  for (size_t i = 0; i + 1 < body->count; i++)
    if (body->items[i]->kind != IR_SET || ir_stmt_waits(body->items[i])) return false;
  return try_loop(&plan, loop, &draft) && !plan.probe && draft.count &&
         ir_is_threaded_transfer(draft.items[draft.count - 1]);
}

bool are_single_transfers(IrProgram *program, IrBlock spawns) {
  Vectorizer vectorizer = new_vectorizer(program);
  IR_EACH (spawn, spawns)
    if (!is_one_transfer(&vectorizer, &spawn->body)) return false;
  return true;
}
