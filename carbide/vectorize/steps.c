// Breaking the statements of a loop's body into steps of one instruction each.
//
// Each operation that varies with the turn is a step. Its operands are invariant scalars, walks of memory,
// channels, or scratch arrays, which carry an earlier step's results with one element for each turn. A temp
// that the body assigns is of one of two kinds. If it lives within one turn, it is bound: its uses are
// replaced by its expression, or by the scratch array that holds its values. Otherwise it is the running
// temp, as `s` is in `s <- s + x[i]`, which one instruction can carry from element to element but two cannot.
#include "vectorize/plan.h"

typedef enum ScratchUse { SCRATCH_FREE, SCRATCH_IN_EXPRESSION, SCRATCH_BOUND } ScratchUse;

static const char *const NOT_AFFINE =
    "an index is not a constant multiple of the loop's index plus a fixed part";

static bool compute_into(VectorPlan *plan, const IrStmt *stmt, IrExpr *expr, StepOperand *destination,
                         IrExpr *old_value);

static bool memory_value(VectorPlan *plan, IrPlace place, int words, StepOperand *value) {
  *value = (StepOperand){.kind = STEP_MEMORY, .words = words, .object = place.object};
  for (int k = 0; k < plan->scratch_count; k++) {
    if (place.object != plan->scratch->arrays[k]) continue;
    *value = (StepOperand){.kind = STEP_SCRATCH, .words = words, .scratch = k};
    return true;
  }
  return find_affine(plan, place.offset, &value->offset) || refuse(plan, NOT_AFFINE);
}

static bool new_scratch(VectorPlan *plan, int words, StepOperand *value) {
  if (!plan->level_count || plan->endless)
    return refuse(plan, "a transfer without end must be a single operation");
  int k = 0;
  while (k < MOST_SCRATCH && plan->scratch_holds[k] != SCRATCH_FREE) k++;
  if (k == MOST_SCRATCH) return refuse(plan, "it keeps too many values at once");
  // An array stays empty, and so takes no memory, until a plan that uses it is emitted.
  if (!plan->scratch->arrays[k]) {
    plan->scratch->arrays[k] = ir_new_object(plan->program, STORAGE_HIDDEN, "scratch", TYPE_U32, 0);
    plan->scratch->arrays[k]->at = plan->levels[0].loop->at;
  }
  if (k == plan->scratch_count) plan->scratch_count++;
  plan->scratch_holds[k] = SCRATCH_IN_EXPRESSION;
  *value = (StepOperand){.kind = STEP_SCRATCH, .words = words, .scratch = k};
  return true;
}

static bool is_spent_scratch(const VectorPlan *plan, const StepOperand *value) {
  return value->kind == STEP_SCRATCH && plan->scratch_holds[value->scratch] == SCRATCH_IN_EXPRESSION;
}

static StepOperand scalar_value(StepOperandKind kind, IrExpr *expr) {
  return (StepOperand){.kind = kind, .words = type_words(expr->type), .scalar = expr};
}

// `may_run` allows the running temp, which only the step that assigns it can read.
static bool operand_value(VectorPlan *plan, const IrStmt *stmt, IrExpr *expr, bool may_run,
                          StepOperand *value) {
  expr = ir_bare(expr);
  int words = type_words(expr->type);
  // While a microthread waits, other tasks may write what it loads.
  bool load_late = expr->kind == EXPR_LOAD && plan->threaded;
  if (!load_late && is_invariant(plan, expr, false)) {
    *value = scalar_value(STEP_SCALAR, expr);
    return true;
  }
  switch (expr->kind) {
  case EXPR_LOAD: return memory_value(plan, expr->place, words, value);
  case EXPR_READ:
    *value = (StepOperand){.kind = STEP_CHANNEL, .words = words, .channel = expr->channel};
    return true;
  case EXPR_OP: *value = (StepOperand){.words = words}; return compute_into(plan, stmt, expr, value, NULL);
  default: break;
  }
  *value = scalar_value(STEP_RUNNING, expr);
  if (may_run && expr->temp == plan->running) return true;
  for (int level = 0; level < plan->level_count; level++)
    if (plan->levels[level].loop->temp == expr->temp) return refuse(plan, "it uses its index as a value");
  return refuse(plan, "a variable carries a value from one turn to the next, in more than one operation");
}

// A destination of STEP_NONE becomes a scratch array: a spent operand's, where the widths agree.
static bool add_step(VectorPlan *plan, VectorStep *step, StepOperand *destination) {
  if (plan->steps.count == MOST_STEPS) return refuse(plan, "it has too many operations");
  for (int slot = SLOT_A; slot <= SLOT_B && destination->kind == STEP_NONE; slot++)
    if (is_spent_scratch(plan, &step->operands[slot]) && step->operands[slot].words == destination->words)
      *destination = step->operands[slot];
  if (destination->kind == STEP_NONE && !new_scratch(plan, destination->words, destination)) return false;
  for (int slot = SLOT_A; slot <= SLOT_B; slot++) {
    const StepOperand *operand = &step->operands[slot];
    bool reused = destination->kind == STEP_SCRATCH && destination->scratch == operand->scratch;
    if (is_spent_scratch(plan, operand) && !reused) plan->scratch_holds[operand->scratch] = SCRATCH_FREE;
  }
  step->operands[SLOT_D] = *destination;
  VEC_PUSH(plan->program->arena, plan->steps, *step);
  return true;
}

static bool move_into(VectorPlan *plan, const IrStmt *stmt, StepOperand source, StepOperand *destination) {
  VectorStep step = {
      .opcode = source.words == 1 ? OP_MOV16 : OP_MOV32, .operands[SLOT_A] = source, .source = stmt};
  return add_step(plan, &step, destination);
}

// a + b * c where both factors vary. The instruction adds to its destination, so a must be there first.
static bool accumulate_into(VectorPlan *plan, const IrStmt *stmt, IrExpr *expr, StepOperand *destination,
                            IrExpr *old_value) {
  bool in_place = old_value && ir_same_expr(expr->args[0], old_value);
  StepOperand sum = *destination;
  if (!in_place) {
    StepOperand addend;
    if (!operand_value(plan, stmt, expr->args[0], false, &addend)) return false;
    sum = is_spent_scratch(plan, &addend) ? addend : (StepOperand){.words = addend.words};
    if (sum.kind == STEP_NONE && !move_into(plan, stmt, addend, &sum)) return false;
  }
  VectorStep step = {
      .opcode = ir_accumulating_opcode(ir_opcode(expr)), .source = stmt, .origin = expr->origin};
  if (!operand_value(plan, stmt, expr->args[1], false, &step.operands[SLOT_A]) ||
      !operand_value(plan, stmt, expr->args[2], false, &step.operands[SLOT_B]) ||
      !add_step(plan, &step, &sum))
    return false;
  if (destination->kind == STEP_NONE)
    *destination = sum;
  else if (!in_place)
    return move_into(plan, stmt, sum, destination);
  return true;
}

// `old_value` reads the destination, where that is possible.
static bool compute_into(VectorPlan *plan, const IrStmt *stmt, IrExpr *expr, StepOperand *destination,
                         IrExpr *old_value) {
  expr = ir_bare(expr);
  bool may_run = destination->kind == STEP_RUNNING;
  if (expr->kind != EXPR_OP || (plan->level_count && is_invariant(plan, expr, false))) {
    StepOperand source;
    return operand_value(plan, stmt, expr, may_run, &source) && move_into(plan, stmt, source, destination);
  }
  IrExpr *args[3] = {expr->args[0], expr->args[1], expr->args[2]};
  if (args[2] && !is_invariant(plan, args[2], false)) {
    if (expr->op == IR_SELECT) return refuse(plan, "it chooses between two values on every turn");
    if (!is_invariant(plan, args[1], false)) return accumulate_into(plan, stmt, expr, destination, old_value);
    args[1] = expr->args[2];
    args[2] = expr->args[1];
  }
  VectorStep step = {.opcode = ir_opcode(expr), .source = stmt, .origin = expr->origin};
  for (int k = 0; k < 2 && args[k]; k++)
    if (!operand_value(plan, stmt, args[k], may_run, &step.operands[SLOT_A + k])) return false;
  if (args[2]) step.operands[SLOT_S] = scalar_value(STEP_SCALAR, args[2]);
  return add_step(plan, &step, destination);
}

static IrExpr *bound_value(void *context, IrExpr *expr) {
  const VectorPlan *plan = context;
  for (size_t k = plan->bindings.count; expr->kind == EXPR_TEMP && k-- > 0;)
    if (plan->bindings.items[k].temp == expr->temp) return plan->bindings.items[k].value;
  return expr;
}

// True if each turn assigns the temp before it reads it, and nothing outside the body reads it.
static bool lives_in_one_turn(const VectorPlan *plan, const IrTemp *temp) {
  if (!plan->level_count || count_reads(plan->body, temp) != plan->vectorizer->uses[temp->id].reads)
    return false;
  IrBlock through_first = {.items = plan->body->items, .count = 1};
  while (through_first.items[through_first.count - 1]->temp != temp) through_first.count++;
  return count_reads(&through_first, temp) == 0 && count_reads(plan->body, temp) > 0;
}

// True for a load of ordinary memory that a descriptor can walk, which `memory` then describes.
static bool is_affine_load(VectorPlan *plan, const IrExpr *expr, StepOperand *memory) {
  *memory = (StepOperand){.words = type_words(expr->type), .object = expr->place.object};
  return expr->kind == EXPR_LOAD && !(expr->traits & TRAITS_ORDERED) &&
         find_affine(plan, expr->place.offset, &memory->offset);
}

// Unlike an expression's traits, this knows the ranges of the loops.
static bool cannot_fail(VectorPlan *plan, IrExpr *expr) {
  expr = ir_bare(expr);
  if (!(expr->traits & TRAITS_OBSERVABLE)) return true;
  StepOperand memory;
  if (is_affine_load(plan, expr, &memory)) return stays_inside(plan, &memory);
  if (expr->kind != EXPR_OP || expr->op == IR_DIV || expr->op == IR_REM) return false;
  for (int k = 0; k < expr->arg_count; k++)
    if (!cannot_fail(plan, expr->args[k])) return false;
  return true;
}

static bool only_sets_before_last(const IrBlock *body) {
  for (size_t k = 0; k + 1 < body->count; k++)
    if (body->items[k]->kind != IR_SET) return false;
  return true;
}

// Whether a temp's value may be computed where it is used, which saves a step and a scratch array. It must be
// the same there, it must not be computed twice, and a fault must not move to another line. Arithmetic on the
// indexes always qualifies. A load is only an operand, so it may wait as long as nothing is stored. Anything
// else may move one statement, into its only use: that is how an inlined function's result reaches its store.
static bool may_defer(VectorPlan *plan, const IrStmt *stmt, IrExpr *value) {
  if (!(value->traits & TRAITS_OBSERVABLE) && is_invariant(plan, value, true)) return true;
  const IrBlock *body = plan->body;
  const IrStmt *last = body->items[body->count - 1];
  StepOperand memory;
  if (is_affine_load(plan, value, &memory) && only_sets_before_last(body) &&
      (stays_inside(plan, &memory) || ir_same_line(stmt->at, last->at)))
    return true;
  return stmt == body->items[body->count - 2] && count_reads(body, stmt->temp) == 1 &&
         cannot_fail(plan, value);
}

// The temp is read by a later statement of the body.
static bool bind_temp(VectorPlan *plan, const IrStmt *stmt, IrExpr *value) {
  if (!may_defer(plan, stmt, ir_bare(value))) {
    StepOperand held = {.words = type_words(value->type)};
    if (!compute_into(plan, stmt, value, &held, NULL)) return false;
    plan->scratch_holds[held.scratch] = SCRATCH_BOUND;
    value = ir_load(plan->program, value->type, (IrPlace){plan->scratch->arrays[held.scratch], NULL});
  }
  VEC_PUSH(plan->program->arena, plan->bindings,
           (TurnTemp){stmt->temp, ir_with_origin(plan->program, value, &stmt->at)});
  return true;
}

static bool plan_statement(VectorPlan *plan, const IrStmt *stmt) {
  IrProgram *program = plan->program;
  IrExpr *value = ir_rewrite(program, stmt->value, bound_value, plan);
  if (plan->level_count && value->size > LARGEST_BODY) return refuse(plan, "its body is too long");
  int words = type_words(value->type);
  StepOperand destination = {.kind = STEP_CHANNEL, .words = words, .channel = stmt->channel};
  IrExpr *old_value = NULL;
  plan->running = NULL;
  if (stmt->kind == IR_SET) {
    if (lives_in_one_turn(plan, stmt->temp)) return bind_temp(plan, stmt, value);
    IR_EACH (other, *plan->body)
      if (other != stmt && other->temp == stmt->temp)
        return refuse(plan, "it assigns one variable twice on each turn");
    plan->running = stmt->temp;
    old_value = ir_temp(program, stmt->temp);
    destination = scalar_value(STEP_RUNNING, old_value);
  } else if (stmt->kind == IR_STORE) {
    IrPlace place = {stmt->place.object, ir_rewrite(program, stmt->place.offset, bound_value, plan)};
    if (!memory_value(plan, place, words, &destination)) return false;
    old_value = ir_load(program, value->type, place);
  }
  return compute_into(plan, stmt, value, &destination, old_value);
}

bool plan_steps(VectorPlan *plan) {
  plan->scratch =
      plan->threaded ? ARENA_NEW(plan->program->arena, ScratchSet) : &plan->vectorizer->shared_scratch;
  IR_EACH (stmt, *plan->body)
    if (!ir_is_probe(stmt) && !plan_statement(plan, stmt)) return false;
  return plan->steps.count > 0 || refuse(plan, "its body has no effect");
}
