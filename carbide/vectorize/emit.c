// Turning a plan into IR_VECTOR statements.
//
// Each affine offset becomes a walk, with one loop for each level, or fewer where levels run on evenly. A
// plan that runs in strips (scratch.c) gets a scalar loop around its steps.
#include "vectorize/plan.h"

static bool walks(const VectorPlan *plan, const StepOperand *operand) {
  return operand->value || offset_moves(plan, &operand->offset);
}

// A value that is carried starts at element 1, so that element 0 can hold what came before the first turn.
static IrPlace scratch_place(const VectorPlan *plan, const StepOperand *operand, IrExpr *element) {
  IrProgram *program = plan->program;
  IrExpr *offset =
      ir_op(program, IR_MUL, TYPE_I16, element, ir_const(program, TYPE_I16, operand->words), NULL);
  return (IrPlace){plan->scratch->arrays[operand->value->array], offset};
}

static IrPlace start_of(VectorPlan *plan, const StepOperand *operand) {
  bool is_shifted = operand->kind == STEP_VALUE && (operand->value->carries || operand->value->joins);
  IrExpr *element = ir_const(plan->program, TYPE_I16, is_shifted);
  if (operand->value) return scratch_place(plan, operand, element);
  if (operand->kind == STEP_RAMP) return (IrPlace){ramp_object(plan), element};
  return (IrPlace){operand->object, first_offset(plan, &operand->offset)};
}

static IrExpr *first_index(void *context, IrExpr *expr) {
  const VectorPlan *plan = context;
  for (int level = 0; expr->kind == EXPR_TEMP && level < plan->level_count; level++)
    if (plan->levels[level].loop->temp == expr->temp) return plan->levels[level].first;
  return expr;
}

static IrOperand walk_operand(IrPlace start) {
  return (IrOperand){.kind = IR_WALK, .walk.start = start};
}

// Adds a loop around those that the walk has, or lengthens the outermost where the two run on evenly.
static bool add_loop(VectorPlan *plan, IrWalk *walk, const NestLevel *level, int32_t stride) {
  if (level->turns > INT16_MAX || (level->turns == UNKNOWN_TURNS && level->loop->temp->type != TYPE_I16))
    return refuse(plan, REFUSE_LONG_RANGE);
  IrLoop *inner = walk->loop_count ? &walk->loops[walk->loop_count - 1] : NULL;
  if (inner && inner->count->kind == EXPR_CONST && level->turns != UNKNOWN_TURNS) {
    int64_t count = ir_const_value(inner->count);
    if (stride == count * inner->stride && count * level->turns <= INT16_MAX) {
      inner->count = ir_const(plan->program, TYPE_I16, count * level->turns);
      return true;
    }
  }
  if (walk->loop_count == MAX_LOOPS) return refuse(plan, REFUSE_FIVE_LOOPS);
  IrExpr *count =
      level->turns == UNKNOWN_TURNS ? level->count : ir_const(plan->program, TYPE_I16, level->turns);
  walk->loops[walk->loop_count++] = (IrLoop){count, stride};
  return true;
}

static bool make_walk(VectorPlan *plan, const StepOperand *value, IrOperand *operand) {
  bool scratch = value->value;
  *operand = walk_operand(start_of(plan, value));
  if (!walks(plan, value)) return true;
  if (plan->endless && value->offset.steps[0]) return refuse(plan, REFUSE_ENDLESS_WALK);
  int32_t packed = value->words;
  for (int level = plan->level_count; level-- > plan->endless;) {
    if (!add_loop(plan, &operand->walk, &plan->levels[level], scratch ? packed : value->offset.steps[level]))
      return false;
    if (scratch) packed *= (int32_t)plan->levels[level].turns;
  }
  return true;
}

static bool make_operand(VectorPlan *plan, const StepOperand *value, IrOperand *operand) {
  switch (value->kind) {
  case STEP_NONE: return true;
  case STEP_SCALAR:
  case STEP_RUNNING:
    *operand =
        (IrOperand){.kind = IR_SCALAR, .scalar = ir_rewrite(plan->program, value->scalar, first_index, plan)};
    return true;
  case STEP_CHANNEL: *operand = (IrOperand){.kind = IR_CHANNEL, .channel = value->channel}; return true;
  default: return make_walk(plan, value, operand);
  }
}

static bool set_count(VectorPlan *plan, const VectorStep *step, IrVector *vector) {
  bool has_walk = false, has_channel = false;
  for (int slot = 0; slot < SLOT_S; slot++) {
    has_walk |= walks(plan, &step->operands[slot]);
    has_channel |= step->operands[slot].kind == STEP_CHANNEL;
  }
  if (!has_walk && !has_channel) return refuse(plan, REFUSE_NOTHING_WALKS);
  int64_t innermost = plan->level_count > 1 ? plan->levels[plan->level_count - 1].turns : 0;
  vector->range = innermost > 0 ? (uint32_t)innermost : 0;
  if (innermost == UNKNOWN_TURNS && has_channel) vector->turns = plan->levels[plan->level_count - 1].count;
  vector->endless = plan->endless;
  if (has_walk || plan->endless) return true;
  int64_t total = total_turns(plan);
  if (total == UNKNOWN_TURNS && plan->level_count == 1)
    vector->count = plan->levels[0].count;
  else if (total == UNKNOWN_TURNS || total > INT32_MAX)
    return refuse(plan, REFUSE_UNCOUNTABLE);
  else
    vector->count = ir_const(plan->program, total > INT16_MAX ? TYPE_I32 : TYPE_I16, total);
  return true;
}

// A microthread cannot write a register, so a running temp goes through memory.
static void run_through_cell(VectorPlan *plan, const VectorStep *step, IrVector *vector, IrBlock *before,
                             IrBlock *after) {
  IrProgram *program = plan->program;
  IrExpr *running = step->operands[SLOT_D].scalar;
  Location at = step->source->at;
  IrPlace cell = ir_new_cell(program, running->temp->name, running->type, at);
  if (plan->level_count || isa_ops[step->opcode].form == FORM_ACCUMULATE)
    ir_add_store(program, before, cell, running, at);
  for (int slot = 0; slot < SLOT_S; slot++)
    if (step->operands[slot].kind == STEP_RUNNING) vector->operands[slot] = walk_operand(cell);
  ir_add_set(program, after, running->temp, ir_load(program, running->type, cell), at);
}

static bool emit_step(VectorPlan *plan, const VectorStep *step, IrBlock *out) {
  IrProgram *program = plan->program;
  IrVector *vector = ARENA_NEW(program->arena, IrVector);
  vector->opcode = step->opcode;
  vector->origin = step->origin;
  vector->blends = step->blends;
  for (int slot = 0; slot < (step_accumulates(step) ? SLOT_S : SLOT_COUNT); slot++)
    if (!make_operand(plan, &step->operands[slot], &vector->operands[slot])) return false;
  if (!set_count(plan, step, vector)) return false;
  Threading threaded = step_waits(step) ? step->source->threaded : UNTHREADED;
  if (plan->endless && !step_waits(step)) return refuse(plan, REFUSE_NEVER_WAITS);
  IrBlock after = {0};
  if (threaded && step->operands[SLOT_D].kind == STEP_RUNNING)
    run_through_cell(plan, step, vector, out, &after);
  IrStmt *stmt = ir_add(program, out, IR_VECTOR, step->source->at);
  stmt->vector = vector;
  stmt->copies = step->copies;
  if (step->call && (step == plan->steps.items || step[-1].call != step->call))
    VEC_PUSH(program->arena, stmt->cues, step->call);
  stmt->threaded = threaded;
  stmt->forever = step->source->forever || plan->endless;
  if (step->operands[SLOT_D].kind == STEP_CHANNEL) stmt->packing = step->source->packing;
  ir_append_block(program, out, &after);
  return true;
}

static bool emit_steps(VectorPlan *plan, IrBlock *out) {
  IrProgram *program = plan->program;
  IrBlock after = {0};
  VEC_EACH (step, plan->steps) {
    const StepOperand *result = &step->operands[SLOT_D];
    IrTemp *temp = result->value ? result->value->carries : NULL;
    if (!temp) continue;
    int64_t total = total_turns(plan);
    IrExpr *last = total == UNKNOWN_TURNS ? plan->levels[0].count : ir_const(program, TYPE_I16, total);
    ir_add_store(program, out, scratch_place(plan, result, ir_const(program, TYPE_I16, 0)),
                 ir_temp(program, temp), step->source->at);
    out->items[out->count - 1]->copies = true;
    ir_add_set(program, &after, temp, ir_load(program, temp->type, scratch_place(plan, result, last)),
               step->source->at);
  }
  VEC_EACH (step, plan->steps)
    if (!emit_step(plan, step, out)) return false;
  ir_append_block(program, out, &after);
  return true;
}

// at = first; left = count; loop { the steps over min(left, length) turns from at; ... }
static bool emit_strips(VectorPlan *plan, int64_t length, IrBlock *out) {
  IrProgram *program = plan->program;
  NestLevel *level = &plan->levels[0];
  if (level->loop->temp->type != TYPE_I16) return refuse(plan, REFUSE_LONG_RANGE);
  Location at = level->loop->at;
  IrExpr *strip = ir_const(program, TYPE_I16, length);
  IrExpr *first = ir_add_set(program, out, NULL, level->first, at);
  IrExpr *left = ir_add_set(program, out, NULL, level->count, at);
  IrBlock *body = &ir_add(program, out, IR_LOOP, at)->body;
  NestLevel whole = *level;
  bool even = level->turns != UNKNOWN_TURNS && level->turns % length == 0;
  level->first = first;
  level->turns = even ? length : UNKNOWN_TURNS;
  if (!even)
    level->count = ir_add_set(program, body, NULL, ir_op(program, IR_MIN, TYPE_I16, left, strip, NULL), at);
  bool emitted = emit_steps(plan, body);
  *level = whole;
  ir_add_set(program, body, first->temp, ir_op(program, IR_ADD, TYPE_I16, first, strip, NULL), at);
  ir_add_set(program, body, left->temp, ir_op(program, IR_SUB, TYPE_I16, left, strip, NULL), at);
  IrStmt *test = ir_add(program, body, IR_IF, at);
  test->value = ir_op(program, IR_LE, TYPE_I16, left, ir_const(program, TYPE_I16, 0), NULL);
  ir_add(program, &test->body, IR_BREAK, at);
  return emitted;
}

static void note_failures(void *context, IrStmt *stmt) {
  *(bool *)context |= (ir_stmt_traits(stmt) & TRAIT_MAY_FAIL) != 0;
}

// A range from below 0 may have more turns than an xp counts, unless an array's size rules that out.
static bool count_fits(const VectorPlan *plan, int index) {
  const NestLevel *level = &plan->levels[index];
  if (level->first->kind == EXPR_CONST && ir_const_value(level->first) >= 0) return true;
  VEC_EACH (step, plan->steps)
    for (int slot = 0; slot < SLOT_S; slot++)
      if (step->operands[slot].offset.steps[index]) return true;
  return false;
}

// An empty range must evaluate nothing that could fail, and `limit - first` may wrap if it runs backward.
static bool guard_ranges(VectorPlan *plan, IrBlock *block, bool always) {
  ir_visit_block(block, note_failures, &always);
  for (int index = plan->level_count; index-- > 0;) {
    const NestLevel *level = &plan->levels[index];
    if (!level->limit || level->turns != UNKNOWN_TURNS) continue;
    if (!count_fits(plan, index)) return refuse(plan, REFUSE_UNCOUNTABLE);
    if (!always && level->first->kind == EXPR_CONST && !level->first->bits) continue;
    IrBlock guarded = {0};
    IrStmt *test = ir_add(plan->program, &guarded, IR_IF, level->loop->at);
    IrExpr *first = ir_retype(plan->program, level->first, level->loop->temp->type);
    test->value = ir_op(plan->program, IR_LT, TYPE_I16, first, level->limit, NULL);
    test->body = *block;
    *block = guarded;
  }
  return true;
}

bool draft_plan(VectorPlan *plan, IrBlock *draft) {
  bool is_whole = plan->strip == total_turns(plan);
  ir_append_block(plan->program, draft, &plan->setup);
  if (!(is_whole ? emit_steps(plan, draft) : emit_strips(plan, plan->strip, draft))) return false;
  ir_append_block(plan->program, draft, &plan->finale);
  return guard_ranges(plan, draft, !is_whole || plan->finale.count);
}
