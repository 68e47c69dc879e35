// A *placeholder* such as `@i` has no value until `rep` or `arrayplace` *fills* it, once for each copy. An
// expression that needs one gives a *pending* value: its operator, with the operands evaluated as far as they
// can be. In
//
//   rep(code(tile() 'k [X:@i * (N + 1)]) 'i 3 1 0)
//
// with N = 3, the tile holds the pending `@i * 4`, and its copies get 0, 4 and 8. Filling evaluates the
// operator again, and the result may still wait for another placeholder.
//
// A `setif` whose condition is pending is a *choice*. Neither branch may be evaluated yet, so it keeps its
// scope and the fills that it has seen, and applies them to the branch that it takes in the end.
#include "language/evaluator.h"

#include <string.h>

enum { FEW_OPERANDS = 4 };

// The placeholders filled since a choice was met, latest first. Its branches may use them too.
typedef struct Filled {
  const ValueMap *fills;
  const struct Filled *earlier;
} Filled;

// Interned, so that copies whose expressions have become equal are one again.
typedef struct Pending {
  const PaintNode *node;
  const Builtin *builtin;
  const PaintScope *scope; // only for a choice, whose one operand is its condition
  const Filled *filled;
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

PaintValue pending_choice(PaintEvaluator *evaluator, const PaintNode *call, const PaintScope *scope,
                          PaintValue condition) {
  const PaintScope *kept = arena_copy(evaluator->paint->arena, scope, sizeof *scope);
  return pending_new(evaluator, &(Pending){.node = call, .scope = kept, .count = 1}, &condition);
}

static PaintValue fill_again(PaintEvaluator *evaluator, PaintValue value, const Filled *filled) {
  if (!filled || value.kind != VALUE_PENDING) return value;
  return fill_value(evaluator, fill_again(evaluator, value, filled->earlier), filled->fills);
}

static PaintValue fill_choice(PaintEvaluator *evaluator, const Pending *choice, const ValueMap *fills) {
  PaintValue condition = fill_value(evaluator, choice->operands[0], fills);
  Filled filled = {fills, choice->filled};
  if (condition.kind != VALUE_PENDING)
    return fill_again(evaluator,
                      evaluate(evaluator, chosen_branch(evaluator, choice->node, condition), choice->scope),
                      &filled);
  Pending later = *choice;
  later.filled = paint_intern(evaluator->paint, &filled, sizeof filled);
  return pending_new(evaluator, &later, &condition);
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
  paint_charge(evaluator->paint, pending->node, 1);
  check_stack(evaluator, pending->node);
  if (pending->scope) return fill_choice(evaluator, pending, fills);
  if (pending->count) return fill_operation(evaluator, pending, fills);
  const PaintValue *fill = value_of_key(fills, pending->node->text);
  return fill ? *fill : value;
}

const PaintNode *pending_cause(PaintValue value) {
  for (size_t i = 0; i < value.pending->count; i++)
    if (value.pending->operands[i].kind == VALUE_PENDING) return pending_cause(value.pending->operands[i]);
  return value.pending->node;
}
