// Telling whether, and when, two walks touch the same word.
//
// A PE's memory is small, so the test is not algebraic: it runs through both walks and compares the
// addresses. That is exact if their starts differ by a constant.
//
// In `a[p][i]` and `a[q][i]` the starts differ by some number of rows. So only the column can be compared,
// which is the address modulo the length of a row. In general that *period* is the largest number of which
// the unknown part of the difference must be a multiple.
#include "vectorize/plan.h"

#include <stdlib.h>

enum { ADDRESSES = 1 << 16, MOST_TURNS_COMPARED = 1 << 17, MOST_WORK = 1 << 25, MOST_TERMS = 16 };

bool may_alias(const IrObject *a, const IrObject *b) {
  if (!a || !b) return a == b || (a ? a : b)->storage != STORAGE_HIDDEN;
  return ir_may_overlap(a, b);
}

IrObject *channel_object(const IrChannel *channel) {
  return channel->walk.start.object;
}

bool touches_memory(const StepOperand *operand) {
  return operand->kind == STEP_MEMORY ||
         (operand->kind == STEP_CHANNEL && operand->channel->kind != CHANNEL_SOCKET);
}

IrObject *operand_object(const StepOperand *operand) {
  return operand->kind == STEP_MEMORY ? operand->object : channel_object(operand->channel);
}

bool operands_may_alias(const StepOperand *a, const StepOperand *b) {
  return touches_memory(a) && touches_memory(b) && may_alias(operand_object(a), operand_object(b));
}

bool stays_inside(const VectorPlan *plan, const StepOperand *place) {
  if (!place->object || ir_is_volatile((IrPlace){.object = place->object})) return false;
  if (place->object == plan->vectorizer->ramp) return true;
  for (int level = 0; level < plan->level_count; level++)
    if (place->offset.steps[level] && plan->levels[level].turns == UNKNOWN_TURNS) return false;
  IrExpr *first = first_offset(plan, &place->offset);
  if (first->kind != EXPR_CONST) return false;
  int64_t low = ir_const_value(first), high = low;
  for (int level = 0; level < plan->level_count; level++) {
    int64_t reach = (plan->levels[level].turns - 1) * place->offset.steps[level];
    *(reach < 0 ? &low : &high) += reach;
  }
  return low >= 0 && high + place->words <= place->object->words;
}

// ---- The difference between two starts

// A constant, plus multiples of values that only the run knows. All wrap at 16 bits.
typedef struct Difference {
  int16_t constant;
  struct {
    IrExpr *value;
    int16_t factor;
  } terms[MOST_TERMS];
  int count;
  bool is_cut_short;
} Difference;

static void add_to_difference(Difference *sum, IrExpr *expr, int32_t factor) {
  expr = ir_bare(expr);
  factor = (int16_t)factor;
  bool is_op = expr->kind == EXPR_OP && !type_is_float(expr->type);
  const IrExpr *last = is_op && expr->arg_count > 1 ? expr->args[expr->arg_count - 1] : NULL;
  int32_t constant = last && last->kind == EXPR_CONST ? (int16_t)last->bits : 0;
  if (expr->kind == EXPR_CONST) {
    sum->constant = (int16_t)(sum->constant + factor * (int16_t)expr->bits);
  } else if (is_op && (expr->op == IR_ADD || expr->op == IR_SUB || (expr->op == IR_MAC && constant))) {
    int32_t sign = expr->op == IR_SUB ? -1 : 1;
    add_to_difference(sum, expr->args[0], factor);
    add_to_difference(sum, expr->args[1], factor * (expr->op == IR_MAC ? constant : sign));
  } else if (constant && (expr->op == IR_MUL || (expr->op == IR_SHL && constant > 0 && constant < 15))) {
    add_to_difference(sum, expr->args[0], factor * (expr->op == IR_MUL ? constant : 1 << constant));
  } else {
    int k = 0;
    while (k < sum->count && !ir_same_expr(sum->terms[k].value, expr)) k++;
    sum->is_cut_short |= k == MOST_TERMS;
    if (k == MOST_TERMS) return;
    if (k == sum->count) sum->terms[sum->count++].value = expr;
    sum->terms[k].factor = (int16_t)(sum->terms[k].factor + factor);
  }
}

static int32_t common_divisor(int32_t a, int32_t b) {
  return b ? common_divisor(b, a % b) : abs(a);
}

static int32_t base_of(const IrObject *object) {
  const IrObject *root = ir_root(object);
  return (object->alias ? object->alias_offset : 0) + (root->address == NO_INDEX ? 0 : root->address);
}

// The second walk starts `shift` after the first, plus some multiple of `period`.
typedef struct Alignment {
  int32_t shift, period;
} Alignment;

// An offset that wraps keeps only the powers of two in its period. In an array of several dimensions that
// would take an index far outside its own, which is the program's mistake.
static Alignment align_walks(const VectorPlan *plan, const StepOperand *first, const StepOperand *second) {
  if (first->kind != STEP_MEMORY || second->kind != STEP_MEMORY || !first->object || !second->object)
    return (Alignment){0, 1};
  Difference difference = {.constant = (int16_t)(base_of(second->object) - base_of(first->object))};
  add_to_difference(&difference, first_offset(plan, &second->offset), 1);
  add_to_difference(&difference, first_offset(plan, &first->offset), -1);
  int32_t period = difference.is_cut_short;
  for (int k = 0; k < difference.count; k++) period = common_divisor(period, difference.terms[k].factor);
  if (!period || first->object->dimensions.count < 2) period = common_divisor(period, ADDRESSES);
  return (Alignment){difference.constant, period};
}

static int32_t wrapped(int64_t address, int32_t period) {
  return (int32_t)((address % period + period) % period);
}

bool starts_differ(const VectorPlan *plan, const StepOperand *a, const StepOperand *b) {
  return a->kind == STEP_MEMORY && b->kind == STEP_MEMORY && align_walks(plan, a, b).period != ADDRESSES;
}

bool apart_in_turn(const VectorPlan *plan, const StepOperand *a, const StepOperand *b) {
  Alignment alignment = align_walks(plan, a, b);
  int32_t shift = wrapped(alignment.shift, alignment.period);
  for (int level = 0; level < plan->level_count; level++)
    if (a->offset.steps[level] != b->offset.steps[level]) return false;
  return shift >= a->words && alignment.period - shift >= b->words;
}

// ---- Running through two walks

typedef struct Comparison {
  const VectorPlan *plan;
  const StepOperand *walks[2];
  Alignment alignment;
  int64_t turns[MOST_LEVELS], total;
  uint32_t *marks, began; // by address; the clock only grows, so older comparisons have left less
} Comparison;

// A range that is not constant is taken to be as long as the arrays allow.
static int64_t turns_to_compare(const Comparison *comparison, int level) {
  int64_t most = comparison->plan->levels[level].turns;
  if (most != UNKNOWN_TURNS) return most;
  most = 2;
  for (int k = 0; k < 2; k++) {
    const StepOperand *walk = comparison->walks[k];
    int step = abs(walk->offset.steps[level]);
    if (step && walk->object->words / step + 2 > most) most = walk->object->words / step + 2;
  }
  return most;
}

// False if nothing is known of the two, or it would take too long to find out.
static bool begin_comparison(Comparison *comparison) {
  const VectorPlan *plan = comparison->plan;
  Vectorizer *vectorizer = plan->vectorizer;
  comparison->alignment = align_walks(plan, comparison->walks[0], comparison->walks[1]);
  if (comparison->alignment.period == 1) return false;
  comparison->total = 1;
  for (int level = 0; level < plan->level_count; level++) {
    comparison->turns[level] = turns_to_compare(comparison, level);
    comparison->total *= comparison->turns[level];
    if (comparison->total > MOST_TURNS_COMPARED || vectorizer->clock > MOST_WORK) return false;
  }
  if (!vectorizer->last_touch)
    vectorizer->last_touch = ARENA_ARRAY(plan->program->arena, uint32_t, ADDRESSES);
  comparison->marks = vectorizer->last_touch;
  comparison->began = vectorizer->clock + 1;
  vectorizer->clock += (uint32_t)comparison->total + 1;
  return true;
}

static uint32_t *mark_on_turn(const Comparison *comparison, int which, int64_t turn, int word) {
  int64_t address = word + (which ? comparison->alignment.shift : 0);
  for (int level = comparison->plan->level_count; level-- > 0; turn /= comparison->turns[level])
    address += turn % comparison->turns[level] * comparison->walks[which]->offset.steps[level];
  return &comparison->marks[wrapped(address, comparison->alignment.period)];
}

int32_t meeting_distance(const VectorPlan *plan, const StepOperand *first, const StepOperand *second,
                         int32_t least) {
  Comparison comparison = {.plan = plan, .walks = {first, second}};
  if (!begin_comparison(&comparison)) return least;
  int32_t nearest = NEVER_MEETS;
  for (int64_t turn = least; turn < comparison.total && nearest > least; turn++) {
    uint32_t now = comparison.began + (uint32_t)turn;
    for (int word = 0; word < first->words; word++)
      *mark_on_turn(&comparison, 0, turn - least, word) = now - (uint32_t)least;
    for (int word = 0; word < second->words; word++) {
      uint32_t then = *mark_on_turn(&comparison, 1, turn, word);
      if (then >= comparison.began && (int32_t)(now - then) < nearest) nearest = (int32_t)(now - then);
    }
  }
  return nearest;
}

// Each word is marked with the index that touches it, or with one past all indexes if several do.
bool meet_only_within(const VectorPlan *plan, const StepOperand *a, const StepOperand *b, int level) {
  Comparison comparison = {.plan = plan, .walks = {a, b}};
  if (!begin_comparison(&comparison)) return false;
  int64_t inner = 1;
  for (int k = level + 1; k < plan->level_count; k++) inner *= comparison.turns[k];
  uint32_t several = comparison.began + (uint32_t)comparison.turns[level];
  for (int which = 0; which < 2; which++) {
    for (int64_t turn = 0; turn < comparison.total; turn++) {
      uint32_t own = comparison.began + (uint32_t)(turn / inner % comparison.turns[level]);
      for (int word = 0; word < comparison.walks[which]->words; word++) {
        uint32_t *mark = mark_on_turn(&comparison, which, turn, word);
        bool is_shared = *mark >= comparison.began && *mark != own;
        if (which && is_shared) return false;
        if (!which) *mark = is_shared ? several : own;
      }
    }
  }
  return true;
}
