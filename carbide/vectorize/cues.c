// The cues of a nest that becomes vector instructions. They all go before the first instruction.
//
// An index that is affine in the loops' indexes gets a sweep for each loop, so that the simulator checks all
// of its turns at once. `∀i in [0, n) m[1][i + 2]` is the index 2, swept from 0 to n in steps of 1.
#include "vectorize/plan.h"

typedef struct Sweeper {
  VectorPlan *plan;
  Bindings assigned; // so far in the turn
  IrCues cues;
} Sweeper;

static IrExpr *assigned_value(void *context, IrExpr *expr) {
  const Sweeper *sweeper = context;
  for (size_t k = sweeper->assigned.count; expr->kind == EXPR_TEMP && k-- > 0;)
    if (sweeper->assigned.items[k].temp == expr->temp) return sweeper->assigned.items[k].value;
  return expr;
}

// A value that is too large to follow leaves the temp as it is, which then counts as varying.
static void assign(Sweeper *sweeper, IrTemp *temp, IrExpr *value) {
  IrProgram *program = sweeper->plan->program;
  value = ir_rewrite(program, value, assigned_value, sweeper);
  VEC_PUSH(program->arena, sweeper->assigned,
           (Binding){.temp = temp, .value = value->size <= LARGEST_BODY ? value : ir_temp(program, temp)});
}

// Where the index does not move with the loop, it only matters whether the loop has a turn.
static size_t add_sweep(const VectorPlan *plan, const IrStmt *loop, int16_t step, IrExpr **args) {
  IrProgram *program = plan->program;
  int64_t turns;
  if (!step && (!loop->limit || ir_constant_turns(loop, &turns))) return 0;
  IrExpr *first = ir_retype(program, loop->value, loop->temp->type);
  args[SWEEP_FIRST] = step ? first : ir_const(program, TYPE_I16, 0);
  args[SWEEP_LIMIT] = step ? loop->limit : ir_op(program, IR_LT, TYPE_I16, first, loop->limit, NULL);
  args[SWEEP_STEP] = ir_const(program, TYPE_I16, step);
  return SWEEP_VALUES;
}

// `levels` of the nest lie around the cue.
static void sweep_index(Sweeper *sweeper, const IrCue *cue, int levels) {
  VectorPlan *plan = sweeper->plan;
  IrExpr *args[CUE_STACK];
  WalkedOffset index;
  if (!find_affine(plan, cue->args.items[0], &index)) return;
  for (size_t k = 1; k < cue->args.count; k++)
    if (!is_invariant(plan, cue->args.items[k], false)) return;
  size_t count = 0;
  args[count++] = index.rest;
  args[count++] = cue->args.items[1];
  for (int level = 0; level < levels; level++) {
    const IrStmt *loop = plan->levels[level].loop;
    if (index.steps[level] && !loop->limit) return;
    count += add_sweep(plan, loop, index.steps[level], args + count);
  }
  for (size_t k = cue_kinds[CUE_INDEX].arguments; k < cue->args.count; k++)
    args[count++] = cue->args.items[k];
  ir_add_cue(plan->program, &sweeper->cues, *cue, args, count);
}

// Nothing is known of the turns that take a side of a branch, so its cues are lost.
static void pass_over(void *context, IrStmt *stmt) {
  Sweeper *sweeper = context;
  ir_lose_cues(stmt->cues);
  if (stmt->kind == IR_SET)
    VEC_PUSH(sweeper->plan->program->arena, sweeper->assigned,
             (Binding){.temp = stmt->temp, .value = ir_temp(sweeper->plan->program, stmt->temp)});
}

// A step has the cue of its own call of the library.
static void sweep_statement(Sweeper *sweeper, const IrStmt *stmt, int levels) {
  IrProgram *program = sweeper->plan->program;
  VEC_EACH (cue, stmt->cues) {
    IrCues one = {cue, 1, 1};
    if ((*cue)->kind == CUE_KEEP) {
      assign(sweeper, (*cue)->temp, (*cue)->args.items[0]);
      ir_lose_cues(one);
    } else if ((*cue)->kind == CUE_INDEX) {
      one = ir_rewrite_cue_args(program, one, assigned_value, sweeper);
      if (one.count) sweep_index(sweeper, one.items[0], levels);
    } else if ((*cue)->kind != CUE_CALL && (*cue)->kind != CUE_MARK) {
      sweeper->cues = ir_join_cues(program, sweeper->cues, one);
    }
  }
  if (stmt->kind == IR_SET) assign(sweeper, stmt->temp, stmt->value);
}

IrCues plan_cues(VectorPlan *plan) {
  Sweeper sweeper = {.plan = plan};
  for (int level = 1; level < plan->level_count; level++)
    sweep_statement(&sweeper, plan->levels[level].loop, level);
  bool is_reached = true;
  IR_EACH (stmt, *plan->body) {
    if (is_reached)
      sweep_statement(&sweeper, stmt, plan->level_count);
    else
      pass_over(&sweeper, stmt);
    ir_visit_block(&stmt->body, pass_over, &sweeper);
    ir_visit_block(&stmt->otherwise, pass_over, &sweeper);
    is_reached &= !loop_has_jumps(&(IrStmt){.body = {.items = &stmt, .count = 1}});
  }
  VEC_EACH (temp, plan->assigned) (*temp)->is_lost |= !is_read_later(plan, *temp);
  return sweeper.cues;
}
