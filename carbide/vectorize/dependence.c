// Deciding whether a plan's steps, run one after another, do what the loop's turns do.
//
// The loop runs all the steps for turn 0, and then all for turn 1. The plan runs the first step for all
// turns, and then the second. So two accesses change places just when the one in the later step belongs to
// the earlier turn, and that matters if they touch the same word and one of them writes. In
//
//   ∀i in [0, 8) x[i + 1] <- (x[i] + 1) * y[i];
//
// the second step writes x[1] on turn 0, and the first step should read that on turn 1, so the plan is
// refused. A PE's memory is small, so the test is not algebraic: it runs through both walks and compares the
// addresses.
#include "vectorize/plan.h"

#include <stdlib.h>

enum { ADDRESSES = 1 << 16, MOST_TURNS_COMPARED = 1 << 17, MOST_WORK = 1 << 25 };

bool may_alias(const IrObject *a, const IrObject *b) {
  if (!a || !b) return a == b || (a ? a : b)->storage != STORAGE_HIDDEN;
  return ir_may_overlap(a, b);
}

IrObject *channel_object(const IrChannel *channel) {
  return channel->walk.start.object;
}

static bool channel_waits(const StepOperand *value) {
  return value->kind == STEP_CHANNEL && ir_channel_waits(value->channel);
}

bool step_waits(const VectorStep *step) {
  return channel_waits(&step->operands[SLOT_D]) || channel_waits(&step->operands[SLOT_A]) ||
         channel_waits(&step->operands[SLOT_B]);
}

bool stays_inside(const VectorPlan *plan, const StepOperand *value) {
  IrExpr *first = first_offset(plan, &value->offset);
  if (first->kind != EXPR_CONST || total_turns(plan) == UNKNOWN_TURNS) return false;
  int64_t low = ir_const_value(first), high = low;
  for (int level = 0; level < plan->level_count; level++) {
    int64_t reach = (plan->levels[level].turns - 1) * value->offset.steps[level];
    *(reach < 0 ? &low : &high) += reach;
  }
  return low >= 0 && high + value->words <= value->object->words;
}

// Splits a start into a constant, counted from the root object or from a fixed address, and the rest.
static IrExpr *split_start(const VectorPlan *plan, const StepOperand *value, uint32_t *constant) {
  IrExpr *start = ir_bare(first_offset(plan, &value->offset));
  const IrObject *root = ir_root(value->object);
  *constant = (uint32_t)((value->object->alias ? value->object->alias_offset : 0) +
                         (root->address == NO_INDEX ? 0 : root->address));
  if (start->kind == EXPR_CONST) {
    *constant += start->bits;
    return ir_const(plan->program, TYPE_I16, 0);
  }
  if (start->kind != EXPR_OP || start->op != IR_ADD || start->args[1]->kind != EXPR_CONST) return start;
  *constant += start->args[1]->bits;
  return start->args[0];
}

// A range that is not constant is taken to be as long as the arrays allow.
static int64_t turns_to_compare(const VectorPlan *plan, int level, const StepOperand *pair[2]) {
  if (plan->levels[level].turns != UNKNOWN_TURNS) return plan->levels[level].turns;
  int64_t most = 2;
  for (int k = 0; k < 2; k++) {
    int step = abs(pair[k]->offset.steps[level]);
    if (step && pair[k]->object->words / step + 2 > most) most = pair[k]->object->words / step + 2;
  }
  return most;
}

static uint16_t address_on_turn(const VectorPlan *plan, const StepOperand *value, uint32_t start,
                                const int64_t *turns, int64_t turn) {
  for (int level = plan->level_count; level-- > 0; turn /= turns[level])
    start += (uint32_t)(turn % turns[level] * value->offset.steps[level]);
  return (uint16_t)start;
}

// True if `later` touches a word on some turn that `earlier`, in an earlier step, touches on a later turn.
// The walks are short enough to try every turn, which makes the answer exact.
static bool overtakes(const VectorPlan *plan, const StepOperand *earlier, const StepOperand *later) {
  Vectorizer *vectorizer = plan->vectorizer;
  uint32_t starts[2];
  if (!ir_same_expr(split_start(plan, earlier, &starts[0]), split_start(plan, later, &starts[1])))
    return true;
  int64_t turns[MOST_LEVELS], total = 1;
  for (int level = 0; level < plan->level_count; level++) {
    turns[level] = turns_to_compare(plan, level, (const StepOperand *[]){earlier, later});
    total *= turns[level];
    if (total > MOST_TURNS_COMPARED || vectorizer->clock > MOST_WORK) return true;
  }
  if (!vectorizer->last_touch)
    vectorizer->last_touch = ARENA_ARRAY(plan->program->arena, uint32_t, ADDRESSES);
  // The clock only grows, so what an earlier comparison left is older than this one's first turn.
  uint32_t began = vectorizer->clock;
  vectorizer->clock += (uint32_t)total;
  for (int64_t turn = 0; turn < total; turn++) {
    uint16_t address = address_on_turn(plan, earlier, starts[0], turns, turn);
    for (int word = 0; word < earlier->words; word++)
      vectorizer->last_touch[(uint16_t)(address + word)] = began + (uint32_t)turn;
  }
  for (int64_t turn = 0; turn < total; turn++) {
    uint16_t address = address_on_turn(plan, later, starts[1], turns, turn);
    for (int word = 0; word < later->words; word++)
      if (vectorizer->last_touch[(uint16_t)(address + word)] > began + turn) return true;
  }
  return false;
}

static bool touches_memory(const StepOperand *value) {
  return value->kind == STEP_MEMORY ||
         (value->kind == STEP_CHANNEL && value->channel->kind != CHANNEL_SOCKET);
}

static IrObject *object_of(const StepOperand *value) {
  return value->kind == STEP_MEMORY ? value->object : channel_object(value->channel);
}

static bool conflict(const VectorPlan *plan, const StepOperand *earlier, const StepOperand *later) {
  if (!touches_memory(earlier) || !touches_memory(later) || !may_alias(object_of(earlier), object_of(later)))
    return false;
  return earlier->kind != STEP_MEMORY || later->kind != STEP_MEMORY || overtakes(plan, earlier, later);
}

// Sending and receiving on one socket are two queues. A stream may stand for any input queue.
static bool same_channel(const StepOperand *a, int a_slot, const StepOperand *b, int b_slot) {
  if (a->kind != STEP_CHANNEL || b->kind != STEP_CHANNEL) return false;
  IrChannelKind first = a->channel->kind, second = b->channel->kind;
  bool queues = (first == CHANNEL_SOCKET || first == CHANNEL_STREAM) &&
                (second == CHANNEL_SOCKET || second == CHANNEL_STREAM);
  if (!queues) return a->channel == b->channel;
  if ((a_slot == SLOT_D) != (b_slot == SLOT_D)) return false;
  return first == CHANNEL_STREAM || second == CHANNEL_STREAM ||
         a->channel->input_queue == b->channel->input_queue;
}

static bool compare_steps(VectorPlan *plan, const VectorStep *earlier, const VectorStep *later) {
  for (int a = 0; a < SLOT_S; a++) {
    for (int b = earlier == later ? a + 1 : 0; b < SLOT_S; b++) {
      const StepOperand *first = &earlier->operands[a], *second = &later->operands[b];
      if (same_channel(first, a, second, b))
        return refuse(plan, "it uses one socket, FIFO or iterator twice on each turn");
      if (earlier != later && (a == SLOT_D || b == SLOT_D) && conflict(plan, first, second))
        return refuse(plan,
                      "it takes several operations, and one turn may use memory that another turn writes");
    }
  }
  return true;
}

// A run may stop in any wait, and memory must then be as the loop would have left it.
static bool may_be_split(VectorPlan *plan, const VectorStep *step) {
  const VectorStep *last = &plan->steps.items[plan->steps.count - 1];
  for (int slot = 0; slot < SLOT_S; slot++) {
    const StepOperand *value = &step->operands[slot];
    if (touches_memory(value) && !channel_waits(value) &&
        ir_is_volatile((IrPlace){.object = object_of(value)}))
      return refuse(plan, "it takes several operations, on registers or on an array whose base is assigned");
    bool shows = slot == SLOT_D && value->kind != STEP_SCRATCH;
    if (step != last && (channel_waits(value) || (shows && step_waits(last))))
      return refuse(plan, "it does more than one operation with what it sends or receives");
  }
  return true;
}

bool keeps_order(VectorPlan *plan) {
  VEC_EACH (step, plan->steps)
    if (plan->steps.count > 1 && !may_be_split(plan, step)) return false;
  VEC_EACH (step, plan->steps)
    for (const VectorStep *earlier = plan->steps.items; earlier <= step; earlier++)
      if (!compare_steps(plan, earlier, step)) return false;
  return true;
}
