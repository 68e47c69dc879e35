// A *placeholder* such as `@i` has no value until `rep` or `arrayplace` *fills* it, once for each copy. An
// expression that needs one gives a *pending* value: its operator, with the operands evaluated as far as they
// can be. In
//
//   rep(code(tile() 'k [X:@i * (N + 1)]) 'i 3 1 0)
//
// with N = 3, the tile holds the pending `@i * 4`, and its copies get 0, 4 and 8. Filling evaluates the
// operator again, and the result may still wait for another placeholder.
//
// A `setif` whose condition is pending is a *choice*. Only the branch that it takes in the end may fail, take
// a color, or recurse without end. But most branches do none of these, so we *attempt* each at once. It is
// then an operand, and each fill goes into it, which makes copies alike again. In `setif(@j == 0 0 setif(@i
// == 0 1 2))`, a row of 750 values of `i` has just two pending values, so filling `j` costs two for each row
// and not 750.
//
// A branch whose attempt fails is *late*. The choice keeps its scope and the fills that it has seen, and
// evaluates that branch only if it takes it. Likewise, if a fill fails in an operand, the choice *puts off*
// that fill and all that follow.
#include "language/evaluator.h"

#include <string.h>

enum { FEW_OPERANDS = 4, STEPS_PER_ATTEMPT = 4000 };

// A list of fills, latest first.
typedef struct Filled {
  const ValueMap *fills;
  const struct Filled *earlier;
} Filled;

// Interned, so that copies whose expressions have become equal are one again.
typedef struct Pending {
  const PaintNode *node;
  const Builtin *builtin; // NULL for an operator, a placeholder or a choice
  // The rest of a choice. Its operands are its condition and its branches, a late one being VALUE_NONE.
  const PaintScope *scope;      // NULL if no branch is late
  const Filled *seen, *put_off; // for a late branch, and for the others
  size_t count;
  PaintValue operands[];
} Pending;

static PaintValue pending_new(PaintEvaluator *evaluator, const Pending *head, const PaintValue *operands) {
  Paint *paint = evaluator->paint;
  size_t size = sizeof *head + head->count * sizeof(PaintValue);
  char few[sizeof *head + FEW_OPERANDS * sizeof(PaintValue)];
  char *bytes = size > sizeof few ? arena_alloc(paint->arena, size) : few;
  memcpy(bytes, head, sizeof *head);
  int32_t depth = 0;
  for (size_t i = 0; i < head->count; i++) {
    memcpy(bytes + sizeof *head + i * sizeof(PaintValue), &operands[i], sizeof(PaintValue));
    if (operands[i].depth >= depth) depth = operands[i].depth + 1;
  }
  if (depth > MAX_OPERATORS)
    paint_fail(paint, CODE_OVER_LIMIT, head->node->at,
               "expression too long: the limit is %d operators on a placeholder", MAX_OPERATORS);
  if (head->count) paint_extension(paint, head->node->at, "a placeholder in an expression");
  return (PaintValue){.kind = VALUE_PENDING, .depth = depth, .pending = paint_intern(paint, bytes, size)};
}

PaintValue pending_placeholder(PaintEvaluator *evaluator, const PaintNode *placeholder) {
  return pending_new(evaluator, &(Pending){.node = placeholder}, NULL);
}

PaintValue pending_operation(PaintEvaluator *evaluator, const PaintNode *node, const Builtin *builtin,
                             const PaintValue *arguments, size_t count) {
  return pending_new(evaluator, &(Pending){.node = node, .builtin = builtin, .count = count}, arguments);
}

enum { CONDITION, FIRST_BRANCH, SECOND_BRANCH, CHOICE_OPERANDS };

typedef struct Attempt {
  PaintEvaluator *evaluator;
  const PaintNode *node;
  const PaintScope *scope;
  const ValueMap *fills;
  PaintValue *values;
} Attempt;

static void evaluate_branch(void *context) {
  const Attempt *attempt = context;
  *attempt->values = evaluate(attempt->evaluator, attempt->node, attempt->scope);
}

static void fill_branches(void *context) {
  const Attempt *attempt = context;
  PaintValue *operands = attempt->values;
  PaintValue first = fill_value(attempt->evaluator, operands[FIRST_BRANCH], attempt->fills);
  operands[SECOND_BRANCH] = fill_value(attempt->evaluator, operands[SECOND_BRANCH], attempt->fills);
  operands[FIRST_BRANCH] = first;
}

// An attempt that has failed is not made again, and none is made in a late branch, which runs for each copy.
static bool succeeds(Attempt attempt, void (*work)(void *context)) {
  PaintEvaluator *evaluator = attempt.evaluator;
  const void *key[] = {attempt.node, attempt.fills ? evaluator : NULL};
  if (evaluator->in_late_branch || table_get(&evaluator->failed_attempts, (const void *)key, sizeof key))
    return false;
  if (paint_attempt(evaluator->paint, STEPS_PER_ATTEMPT, work, &attempt)) return true;
  evaluator->in_late_branch = false;
  table_put(evaluator->paint->arena, &evaluator->failed_attempts, (const void *)key, sizeof key, evaluator);
  return false;
}

PaintValue pending_choice(PaintEvaluator *evaluator, const PaintNode *call, const PaintScope *scope,
                          PaintValue condition) {
  PaintValue operands[CHOICE_OPERANDS] = {condition};
  Pending choice = {.node = call, .count = CHOICE_OPERANDS};
  const PaintNode *branch = call->children.first->next;
  for (PaintValue *operand = &operands[FIRST_BRANCH]; branch; branch = branch->next, operand++) {
    succeeds((Attempt){evaluator, branch, scope, .values = operand}, evaluate_branch);
    if (operand->kind == VALUE_NONE && !choice.scope)
      choice.scope = arena_copy(evaluator->paint->arena, scope, sizeof *scope);
  }
  return pending_new(evaluator, &choice, operands);
}

static PaintValue fill_again(PaintEvaluator *evaluator, PaintValue value, const Filled *filled) {
  if (!filled || value.kind != VALUE_PENDING) return value;
  return fill_value(evaluator, fill_again(evaluator, value, filled->earlier), filled->fills);
}

static PaintValue take_branch(PaintEvaluator *evaluator, const Pending *choice, PaintValue condition,
                              const ValueMap *fills) {
  const PaintNode *branch = chosen_branch(evaluator, choice->node, condition);
  PaintValue value = choice->operands[branch->next ? FIRST_BRANCH : SECOND_BRANCH];
  if (value.kind != VALUE_NONE || !choice->scope)
    return fill_again(evaluator, value, &(Filled){fills, choice->put_off});
  bool was_late = evaluator->in_late_branch;
  evaluator->in_late_branch = true;
  value = fill_again(evaluator, evaluate(evaluator, branch, choice->scope), &(Filled){fills, choice->seen});
  evaluator->in_late_branch = was_late;
  return value;
}

static const Filled *add_fills(Paint *paint, const Filled *earlier, const ValueMap *fills) {
  return paint_intern(paint, &(Filled){fills, earlier}, sizeof(Filled));
}

static PaintValue fill_choice(PaintEvaluator *evaluator, const Pending *choice, const ValueMap *fills) {
  PaintValue operands[] = {fill_value(evaluator, choice->operands[CONDITION], fills),
                           choice->operands[FIRST_BRANCH], choice->operands[SECOND_BRANCH]};
  if (operands[CONDITION].kind != VALUE_PENDING)
    return take_branch(evaluator, choice, operands[CONDITION], fills);
  Pending later = *choice;
  if (choice->scope) later.seen = add_fills(evaluator->paint, choice->seen, fills);
  bool waits = operands[FIRST_BRANCH].kind == VALUE_PENDING || operands[SECOND_BRANCH].kind == VALUE_PENDING;
  if (waits &&
      (choice->put_off ||
       !succeeds((Attempt){evaluator, choice->node, .fills = fills, .values = operands}, fill_branches)))
    later.put_off = add_fills(evaluator->paint, choice->put_off, fills);
  return pending_new(evaluator, &later, operands);
}

static PaintValue fill_operation(PaintEvaluator *evaluator, const Pending *pending, const ValueMap *fills) {
  PaintValue few[FEW_OPERANDS] = {0};
  PaintValue *operands =
      pending->count > FEW_OPERANDS ? list_new(evaluator->paint, pending->node, pending->count)->items : few;
  for (size_t i = 0; i < pending->count; i++)
    operands[i] = fill_value(evaluator, pending->operands[i], fills);
  if (pending->node->kind == PAINT_NODE_NEGATE) return negate(evaluator, pending->node, operands[0]);
  if (!pending->builtin)
    return operate(evaluator, pending->node, pending->node->operation, operands[0], operands[1]);
  return call_builtin(evaluator, pending->builtin, pending->node, operands, pending->count);
}

PaintValue fill_value(PaintEvaluator *evaluator, PaintValue value, const ValueMap *fills) {
  if (value.kind != VALUE_PENDING) return value;
  const Pending *pending = value.pending;
  if (!pending->count) {
    const PaintValue *fill = value_of_key(fills, pending->node->text);
    return fill ? *fill : value;
  }
  paint_charge(evaluator->paint, pending->node, 1);
  check_stack(evaluator, pending->node);
  bool is_choice = pending->node->kind == PAINT_NODE_CALL && !pending->builtin;
  return (is_choice ? fill_choice : fill_operation)(evaluator, pending, fills);
}

const PaintNode *pending_cause(PaintValue value) {
  for (size_t i = 0; i < value.pending->count; i++)
    if (value.pending->operands[i].kind == VALUE_PENDING) return pending_cause(value.pending->operands[i]);
  return value.pending->node;
}
