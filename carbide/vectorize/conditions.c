// The conditions of a plan: what the compiler cannot know, but a test before the loop can.
//
// With `n` known only to the run, `∀i in [0, n) if (m[i]) y[i] <- 0;` may blend all of y[0] to y[n - 1] only
// if y is that long. The test costs a few cycles, and the loop is kept for when it fails.
#include "vectorize/plan.h"

enum { MOST_CONDITIONS = 8 };

bool assume(VectorPlan *plan, IrExpr *truth) {
  if (truth->kind == EXPR_CONST) return truth->bits;
  VEC_EACH (condition, plan->conditions)
    if (ir_same_expr(*condition, truth)) return true;
  // A background transfer must be all of its thread.
  if ((truth->traits & TRAITS_OBSERVABLE) || plan->conditions.count == MOST_CONDITIONS || plan->endless)
    return false;
  VEC_PUSH(plan->program->arena, plan->conditions, truth);
  return true;
}

static IrExpr *wide(IrProgram *program, IrOp op, IrExpr *a, IrExpr *b) {
  return ir_op(program, op, op == IR_LE ? TYPE_I16 : TYPE_I32, a, b, NULL);
}

static IrExpr *widened(IrProgram *program, IrExpr *word) {
  return ir_op(program, IR_CONVERT, TYPE_I32, ir_retype(program, word, TYPE_I16), NULL, NULL);
}

// A walk's first word, and the one after its last. They have 32 bits, so that one long count cannot wrap.
typedef struct Extent {
  IrExpr *low, *high;
} Extent;

static bool find_extent(const VectorPlan *plan, const StepOperand *place, Extent *extent) {
  IrProgram *program = plan->program;
  IrExpr *first = widened(program, first_offset(plan, &place->offset));
  *extent = (Extent){first, wide(program, IR_ADD, first, ir_const(program, TYPE_I32, place->words))};
  int unknown = 0;
  for (int level = 0; level < plan->level_count; level++) {
    const NestLevel *loop = &plan->levels[level];
    int step = place->offset.steps[level];
    if (!step) continue;
    if (!loop->limit || loop->loop->temp->type != TYPE_I16 || (loop->turns == UNKNOWN_TURNS && unknown++))
      return false;
    IrExpr *last = wide(program, IR_SUB, widened(program, loop->count), ir_const(program, TYPE_I32, 1));
    IrExpr **end = step < 0 ? &extent->low : &extent->high;
    *end = wide(program, IR_ADD, *end, wide(program, IR_MUL, last, ir_const(program, TYPE_I32, step)));
  }
  return true;
}

// The plan's own temps get their values only after the conditions.
static bool is_known_first(const VectorPlan *plan, const StepOperand *place) {
  IR_EACH (set, plan->setup)
    if (assigns_any_of(set, place->offset.rest)) return false;
  return true;
}

bool assume_inside(VectorPlan *plan, const StepOperand *place) {
  IrProgram *program = plan->program;
  Extent extent;
  return is_known_first(plan, place) && find_extent(plan, place, &extent) &&
         assume(plan, wide(program, IR_LE, ir_const(program, TYPE_I32, 0), extent.low)) &&
         assume(plan, wide(program, IR_LE, extent.high, ir_const(program, TYPE_I32, place->object->words)));
}

bool assume_apart(VectorPlan *plan, const StepOperand *a, const StepOperand *b) {
  IrProgram *program = plan->program;
  Extent first, second;
  if (a->object != b->object || !is_known_first(plan, a) || !is_known_first(plan, b) ||
      !find_extent(plan, a, &first) || !find_extent(plan, b, &second))
    return false;
  IrExpr *below = wide(program, IR_LE, first.high, second.low),
         *above = wide(program, IR_LE, second.high, first.low);
  VEC_EACH (condition, plan->conditions)
    if (ir_same_expr(*condition, ir_op(program, IR_OR, TYPE_I16, above, below, NULL))) return true;
  return assume(plan, ir_op(program, IR_OR, TYPE_I16, below, above, NULL));
}
