// Tidying a plan's steps.
//
// As they are first made, each step gives a new value, and moves carry values from and to memory:
//
//   t = x;  u = t + y;  z = u;      becomes      z = x + y;
//
// A step that nothing needs is removed. A temp that outlives a turn gets its value from one step. If only
// that step reads what the turn before left, the temp stays in a register, as a sum does. Otherwise the
// step's results are kept in an array, and readers walk that one element behind.
#include "vectorize/plan.h"

#include <string.h>

static bool is_move(const VectorStep *step) {
  return step->opcode == OP_MOV16 || step->opcode == OP_MOV32;
}

static size_t producer_of(const VectorPlan *plan, const StepValue *value) {
  size_t k = 0;
  while (plan->steps.items[k].operands[SLOT_D].value != value) k++;
  return k;
}

static void remove_step(VectorPlan *plan, size_t position) {
  VectorStep *step = &plan->steps.items[position];
  memmove(step, step + 1, (--plan->steps.count - position) * sizeof *step);
}

void copy_operand_first(VectorPlan *plan, size_t position, Slot slot) {
  VectorStep reader = plan->steps.items[position];
  plan->source = reader.source;
  plan->call = reader.call;
  VectorStep copy = *add_move_step(plan, (StepOperand){0}, reader.operands[slot]);
  copy.operands[SLOT_D].value->readers = 1;
  copy.copies = reader.copies;
  VectorStep *step = &plan->steps.items[position];
  memmove(step + 1, step, (plan->steps.count - position - 1) * sizeof *step);
  step[0] = copy;
  step[1].operands[slot] = copy.operands[SLOT_D];
}

// ---- What is needed

static StepValue *carrier_of(const VectorPlan *plan, const IrTemp *temp) {
  VEC_EACH (step, plan->steps) {
    StepValue *value = step->operands[SLOT_D].value;
    if (value && value->carries == temp) return value;
  }
  return NULL;
}

static void need_operand(VectorPlan *plan, Bindings kept, StepOperand operand);

static void need_sources(VectorPlan *plan, Bindings kept, size_t position) {
  for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++)
    need_operand(plan, kept, plan->steps.items[position].operands[slot]);
}

static void need_temp(VectorPlan *plan, Bindings kept, IrTemp *temp) {
  const Binding *last = find_binding(kept, &(Binding){.temp = temp});
  if (!last) refuse(plan, REFUSE_CARRIES);
  if (!last || plan->refusal || carrier_of(plan, temp)) return;
  plan->source = last->source;
  StepOperand result = plan_expr(plan, last->value);
  if (result.kind != STEP_VALUE || result.value->carries)
    result = add_move_step(plan, (StepOperand){0}, result)->operands[SLOT_D];
  result.value->carries = temp;
  need_operand(plan, kept, result);
}

static void need_operand(VectorPlan *plan, Bindings kept, StepOperand operand) {
  if (operand.kind == STEP_CARRIED) need_temp(plan, kept, operand.scalar->temp);
  if (operand.kind != STEP_VALUE || operand.value->is_needed) return;
  operand.value->is_needed = true;
  need_sources(plan, kept, producer_of(plan, operand.value));
}

static void remove_unneeded(VectorPlan *plan, Bindings kept) {
  for (size_t k = 0, count = plan->steps.count; k < count; k++) {
    const VectorStep *step = &plan->steps.items[k];
    if (step->operands[SLOT_D].kind != STEP_VALUE)
      need_sources(plan, kept, k);
    else if (step->may_fail)
      need_operand(plan, kept, step->operands[SLOT_D]);
  }
  VEC_EACH (binding, kept)
    if (is_read_later(plan, binding->temp)) need_temp(plan, kept, binding->temp);
  for (size_t k = plan->steps.count; k-- > 0;) {
    VectorStep *step = &plan->steps.items[k];
    if (step->operands[SLOT_D].value && !step->operands[SLOT_D].value->is_needed) {
      remove_step(plan, k);
      continue;
    }
    for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
      StepOperand *source = &step->operands[slot];
      if (source->kind == STEP_CARRIED && !plan->refusal)
        *source = (StepOperand){
            .kind = STEP_LAGGING, .words = source->words, .value = carrier_of(plan, source->scalar->temp)};
      if (source->value) source->value->readers++;
    }
  }
}

// ---- Temps in registers

static void run_in_register(VectorPlan *plan, VectorStep *step) {
  StepValue *value = step->operands[SLOT_D].value;
  // What is received or loaded only to be dropped needs no array either.
  if (value && !value->carries && !value->readers && !step_accumulates(step))
    value->carries = ir_new_temp(plan->program, isa_operand_type(step->opcode, SLOT_D), NULL);
  if (!value || !value->carries) return;
  StepOperand running = scalar_operand(ir_temp(plan->program, value->carries));
  running.kind = STEP_RUNNING;
  int own_reads = 0;
  for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) own_reads += step->operands[slot].value == value;
  const StepOperand *addend = &step->operands[SLOT_S];
  if (own_reads < value->readers ||
      (step_accumulates(step) && addend->value != value && !same_operand(addend, &running)))
    return;
  for (Slot slot = SLOT_D; slot < SLOT_COUNT; slot++)
    if (step->operands[slot].value == value) step->operands[slot] = running;
}

// ---- Moves

// Readers can walk the memory themselves if nothing is stored there meanwhile. A fault must keep its line.
static bool forward_load(VectorPlan *plan, size_t position) {
  const VectorStep *load = &plan->steps.items[position];
  const StepValue *value = load->operands[SLOT_D].value;
  const StepOperand *place = &load->operands[SLOT_A];
  if (!is_move(load) || !value || value->carries || !value->readers || place->kind != STEP_MEMORY ||
      ir_is_volatile((IrPlace){.object = place->object}))
    return false;
  // A walk with gaps is slow, so many readers are better served by the copy.
  if (value->readers > 2 && plan->level_count && place->offset.steps[plan->level_count - 1] != place->words)
    return false;
  int left = value->readers;
  bool keeps_line = !load->may_fail, is_stale = false;
  for (const VectorStep *step = load + 1; left; step++) {
    for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
      if (step->operands[slot].value != value) continue;
      if (is_stale || (!keeps_line && !ir_same_line(step->source->at, load->source->at))) return false;
      left--;
    }
    is_stale |= step_writes_to(step, place);
  }
  VEC_EACH (step, plan->steps) {
    for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
      if (step->operands[slot].value != value) continue;
      step->operands[slot] = *place;
      step->may_fail |= load->may_fail;
    }
  }
  remove_step(plan, position);
  return true;
}

static bool may_pass(const VectorStep *moved, const VectorStep *other) {
  for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++)
    if (moved->operands[slot].kind == STEP_CHANNEL || step_writes_to(other, &moved->operands[slot]))
      return false;
  return true;
}

// The step that computes a value takes the place of the move that stores it.
static bool merge_store(VectorPlan *plan, size_t position) {
  VectorStep *store = &plan->steps.items[position];
  StepOperand place = store->operands[SLOT_D];
  const StepValue *value = store->operands[SLOT_A].kind == STEP_VALUE ? store->operands[SLOT_A].value : NULL;
  if (!is_move(store) || place.value || !value || value->readers > 1 || value->carries) return false;
  size_t from = producer_of(plan, value);
  VectorStep merged = plan->steps.items[from];
  if (step_accumulates(&merged) && !same_operand(&merged.operands[SLOT_S], &place)) return false;
  if (merged.source != store->source &&
      (step_waits(&merged) || (merged.may_fail && !ir_same_line(merged.source->at, store->source->at))))
    return false;
  for (size_t k = from + 1; k < position; k++)
    if (!may_pass(&merged, &plan->steps.items[k])) return false;
  if (!merged.origin && merged.source != store->source) merged.origin = &merged.source->at;
  merged.operands[SLOT_D] = place;
  merged.source = store->source;
  merged.blends = store->blends;
  *store = merged;
  remove_step(plan, from);
  return true;
}

// An instruction that adds to its destination takes over the array of its addend, which must be its own. If
// the sum is carried, the addend must go to that one's array.
static void settle_addend(VectorPlan *plan, size_t position) {
  const VectorStep *step = &plan->steps.items[position];
  const StepOperand *addend = &step->operands[SLOT_S];
  StepValue *sum = step->operands[SLOT_D].value;
  if (!step_accumulates(step) || !sum) return;
  if (addend->kind != STEP_VALUE || addend->value->readers > 1 || addend->value->carries ||
      (sum->carries && step_accumulates(&plan->steps.items[producer_of(plan, addend->value)])))
    copy_operand_first(plan, position++, SLOT_S);
  if (sum->carries) plan->steps.items[position].operands[SLOT_S].value->joins = sum;
}

void tidy_steps(VectorPlan *plan, Bindings kept) {
  remove_unneeded(plan, kept);
  if (plan->refusal) return;
  VEC_EACH (step, plan->steps) run_in_register(plan, step);
  for (size_t k = 0; k < plan->steps.count;)
    if (!forward_load(plan, k)) k++;
  for (size_t k = 0; k < plan->steps.count;)
    if (!merge_store(plan, k)) k++;
  for (size_t k = plan->steps.count; k-- > 0;) settle_addend(plan, k);
}
