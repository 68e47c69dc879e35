// Indexes as values, and the variables that only count turns.
//
// The image holds one table of the numbers 0, 1, 2 and so on, the *ramp*. Any affine expression of an index
// is then one multiply-add: `3 * i + 1` is its value on the first turn, plus 3 times the ramp.
//
// A temp that each turn raises by a constant, as `k` in `{ y[k] <- x[i]; k += 2; }`, is an affine expression
// of the indexes too, so a descriptor can follow it.
#include "vectorize/plan.h"

enum { LONGEST_WHOLE_RAMP = 512 };

// A short range of constants is looked up as it is, which may save the multiply-add.
static bool fits_ramp(const VectorPlan *plan, const NestLevel *level) {
  if (level->turns == UNKNOWN_TURNS || ir_const_value(level->first) < 0) return false;
  int64_t limit = ir_const_value(level->limit);
  return limit <= LONGEST_WHOLE_RAMP && limit <= plan->vectorizer->scratch_budget / 2;
}

StepOperand plan_index(VectorPlan *plan, const WalkedOffset *affine) {
  IrProgram *program = plan->program;
  if (program->vendor_code) refuse(plan, REFUSE_VENDOR_INDEX);
  // Whether a background transfer is one instruction must not depend on the memory that is left.
  if (plan->endless) refuse(plan, REFUSE_ENDLESS_AND_MORE);
  IrExpr *start = affine->rest;
  for (int level = 0; level < plan->level_count; level++) {
    const NestLevel *loop = &plan->levels[level];
    if (!affine->steps[level] || fits_ramp(plan, loop)) continue;
    IrExpr *index = ir_temp(program, loop->loop->temp),
           *step = ir_const(program, TYPE_I16, affine->steps[level]);
    start =
        ir_op(program, IR_ADD, TYPE_I16, start, ir_op(program, IR_MUL, TYPE_I16, index, step, NULL), NULL);
  }
  StepOperand sum = scalar_operand(start);
  for (int level = 0; level < plan->level_count; level++) {
    const NestLevel *loop = &plan->levels[level];
    if (!affine->steps[level]) continue;
    StepOperand ramp = {.kind = STEP_RAMP, .words = 1, .offset.rest = ir_const(program, TYPE_I16, 0)};
    ramp.offset.steps[level] = 1;
    if (fits_ramp(plan, loop)) {
      ramp.kind = STEP_MEMORY;
      ramp.object = ramp_object(plan);
      if (plan->ramp_words < ir_const_value(loop->limit)) plan->ramp_words = ir_const_value(loop->limit);
    }
    bool is_zero = sum.scalar && sum.scalar->kind == EXPR_CONST && !sum.scalar->bits;
    sum = is_zero && affine->steps[level] == 1
              ? ramp
              : add_step(plan, OP_IMAC16, sum, ramp, constant_operand(plan, 1, affine->steps[level]));
  }
  return sum;
}

// ---- Counters

typedef struct Assignments {
  const IrTemp *temp;
  int count;
} Assignments;

static void count_assignment(void *context, IrStmt *stmt) {
  Assignments *assignments = context;
  assignments->count += stmt->temp == assignments->temp;
}

// What each turn adds to the temp, or NULL unless it only adds constants, and outside any branch.
static IrExpr *gain_of_turn(const VectorPlan *plan, IrTemp *temp) {
  Assignments left = {temp, 0};
  ir_visit_block(plan->body, count_assignment, &left);
  uint32_t gain = 0;
  IR_EACH (stmt, *plan->body) {
    const IrExpr *value = stmt->temp == temp ? ir_bare(stmt->value) : NULL;
    if (!value || value->kind != EXPR_OP || value->op != IR_ADD || type_is_float(value->type) ||
        ir_bare(value->args[0])->temp != temp || value->args[1]->kind != EXPR_CONST)
      continue;
    gain += value->args[1]->bits;
    left.count--;
  }
  return left.count ? NULL : ir_const(plan->program, TYPE_I16, gain);
}

// The number of the present turn, and how many there are; false unless the first is affine.
static bool number_turns(const VectorPlan *plan, IrExpr **turn, IrExpr **total) {
  IrProgram *program = plan->program;
  *turn = ir_const(program, TYPE_I16, 0);
  *total = ir_const(program, TYPE_I16, 1);
  for (int level = plan->level_count; level-- > 0;) {
    const NestLevel *loop = &plan->levels[level];
    if (!loop->limit || loop->loop->temp->type != TYPE_I16 || (*total)->kind != EXPR_CONST) return false;
    IrExpr *done = ir_op(program, IR_SUB, TYPE_I16, ir_temp(program, loop->loop->temp), loop->first, NULL);
    *turn =
        ir_op(program, IR_ADD, TYPE_I16, ir_op(program, IR_MUL, TYPE_I16, done, *total, NULL), *turn, NULL);
    *total = ir_op(program, IR_MUL, TYPE_I16, loop->count, *total, NULL);
  }
  return true;
}

Counters bind_counters(VectorPlan *plan) {
  IrProgram *program = plan->program;
  Counters counters = {0};
  IrExpr *turn, *total;
  if (!plan->level_count || program->vendor_code ||
      loop_has_jumps(plan->levels[plan->level_count - 1].loop) || !number_turns(plan, &turn, &total))
    return counters;
  Location at = plan->levels[0].loop->at;
  VEC_EACH (each, plan->assigned) {
    IrTemp *temp = *each;
    IrExpr *gain = type_words(temp->type) == 1 ? gain_of_turn(plan, temp) : NULL;
    if (!gain) continue;
    IrExpr *start =
        ir_add_set(program, &plan->setup, NULL, ir_retype(program, ir_temp(program, temp), TYPE_I16), at);
    IrExpr *now =
        ir_op(program, IR_ADD, TYPE_I16, start, ir_op(program, IR_MUL, TYPE_I16, turn, gain, NULL), NULL);
    IrExpr *end =
        ir_op(program, IR_ADD, TYPE_I16, start, ir_op(program, IR_MUL, TYPE_I16, total, gain, NULL), NULL);
    VEC_PUSH(program->arena, plan->bindings, (Binding){.temp = temp, .value = now});
    ir_add_set(program, &plan->finale, temp, end, at);
    VEC_PUSH(program->arena, counters, temp);
  }
  return counters;
}
