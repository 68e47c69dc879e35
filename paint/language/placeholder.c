// Values that wait for a placeholder: an expression is kept, and finished when `rep` or `arrayplace` fills
// it.
#include "language/evaluator.h"

#include <string.h>

enum { FEW_OPERANDS = 4 };

// The placeholders filled since a choice was met, latest first. Its branches may use them too.
typedef struct Filled {
  const Map *fills;
  const struct Filled *earlier;
} Filled;

// Interned, so that copies whose expressions have become equal are one again.
typedef struct Pending {
  const Node *node;
  const Builtin *builtin;
  const Scope *scope; // only for a choice, whose one operand is its condition
  const Filled *filled;
  size_t count;
  Value operands[];
} Pending;

static Value pending_new(Evaluator *evaluator, const Pending *head, const Value *operands) {
  Paint *paint = evaluator->paint;
  size_t size = sizeof *head + head->count * sizeof(Value);
  char few[sizeof *head + FEW_OPERANDS * sizeof(Value)];
  char *bytes = size > sizeof few ? arena_alloc(paint->arena, size) : few;
  memcpy(bytes, head, sizeof *head);
  int32_t depth = 0;
  for (size_t i = 0; i < head->count; i++) {
    memcpy(bytes + sizeof *head + i * sizeof(Value), &operands[i], sizeof(Value));
    if (operands[i].depth >= depth) depth = operands[i].depth + 1;
  }
  if (depth > MAX_OPERATORS)
    paint_fail(paint, head->node->at, "expression too long: the limit is %d operators on a placeholder",
               MAX_OPERATORS);
  if (head->count) paint_extension(paint, head->node->at, "a placeholder in an expression");
  return (Value){.kind = VALUE_PENDING, .depth = depth, .pending = paint_intern(paint, bytes, size)};
}

Value pending_placeholder(Evaluator *evaluator, const Node *placeholder) {
  return pending_new(evaluator, &(Pending){.node = placeholder}, NULL);
}

Value pending_operation(Evaluator *evaluator, const Node *node, const Builtin *builtin,
                        const Value *arguments, size_t count) {
  return pending_new(evaluator, &(Pending){.node = node, .builtin = builtin, .count = count}, arguments);
}

Value pending_choice(Evaluator *evaluator, const Node *call, const Scope *scope, Value condition) {
  const Scope *kept = arena_copy(evaluator->paint->arena, scope, sizeof *scope);
  return pending_new(evaluator, &(Pending){.node = call, .scope = kept, .count = 1}, &condition);
}

static Value fill_again(Evaluator *evaluator, Value value, const Filled *filled) {
  if (!filled || value.kind != VALUE_PENDING) return value;
  return fill_value(evaluator, fill_again(evaluator, value, filled->earlier), filled->fills);
}

static Value fill_choice(Evaluator *evaluator, const Pending *choice, const Map *fills) {
  Value condition = fill_value(evaluator, choice->operands[0], fills);
  Filled filled = {fills, choice->filled};
  if (condition.kind != VALUE_PENDING)
    return fill_again(evaluator,
                      evaluate(evaluator, chosen_branch(evaluator, choice->node, condition), choice->scope),
                      &filled);
  Pending later = *choice;
  later.filled = paint_intern(evaluator->paint, &filled, sizeof filled);
  return pending_new(evaluator, &later, &condition);
}

static Value fill_operation(Evaluator *evaluator, const Pending *pending, const Map *fills) {
  Value few[FEW_OPERANDS] = {0};
  Value *operands =
      pending->count > FEW_OPERANDS ? list_new(evaluator->paint, pending->node, pending->count)->items : few;
  for (size_t i = 0; i < pending->count; i++)
    operands[i] = fill_value(evaluator, pending->operands[i], fills);
  if (pending->node->kind == NODE_NEGATE) return negate(evaluator, pending->node, operands[0]);
  if (!pending->builtin)
    return operate(evaluator, pending->node, pending->node->operation, operands[0], operands[1]);
  return call_builtin(evaluator, pending->builtin, pending->node, operands, pending->count);
}

Value fill_value(Evaluator *evaluator, Value value, const Map *fills) {
  if (value.kind != VALUE_PENDING) return value;
  const Pending *pending = value.pending;
  paint_charge(evaluator->paint, pending->node, 1);
  check_stack(evaluator, pending->node);
  if (pending->scope) return fill_choice(evaluator, pending, fills);
  if (pending->count) return fill_operation(evaluator, pending, fills);
  const Value *fill = map_value(fills, pending->node->text);
  return fill ? *fill : value;
}

const Node *pending_cause(Value value) {
  for (size_t i = 0; i < value.pending->count; i++)
    if (value.pending->operands[i].kind == VALUE_PENDING) return pending_cause(value.pending->operands[i]);
  return value.pending->node;
}
