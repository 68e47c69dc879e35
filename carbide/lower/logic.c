// Conditions, and the operators that evaluate only some of their operands: `&&`, `||` and `?:`.
#include "lower/parts.h"

Value lower_condition(Lower *lower, Node *node) {
  return settle(lower, lower_number(lower, node, NO_HINT), NULL, NO_HINT);
}

static Held hold_conditionally(Lower *lower, Node *node, Hint hint) {
  bool was = lower->context.conditional;
  lower->context.conditional = true;
  Held held = hold_number(lower, node, hint);
  lower->context.conditional = was;
  return held;
}

// Whether it may as well be evaluated when the source would skip it.
static bool is_harmless(const Held *held, const IrExpr *expr) {
  enum { CHEAPER_THAN_A_BRANCH = 12 };
  return !held->before.count && !(expr->traits & TRAITS_OBSERVABLE) && expr->size <= CHEAPER_THAN_A_BRANCH;
}

static void set_in_branch(Lower *lower, IrBlock *branch, const Held *held, IrTemp *temp, IrExpr *value) {
  IrBlock *outer = emit_into(lower, branch);
  emit_block(lower, &held->before);
  emit_set(lower, temp, value);
  emit_into(lower, outer);
}

static Value as_truth(Lower *lower, Location at, Value value) {
  if (value.kind == VALUE_CONSTANT) return integer_constant(at, constant_real(value) != 0);
  return value.kind == VALUE_ERROR ? value : scalar_value(at, type_scalar(TYPE_I16), truth(lower, value));
}

Value lower_logical(Lower *lower, Node *node) {
  bool is_or = node->op == OPERATOR_OR;
  Value left = as_truth(lower, node->at, lower_condition(lower, node->left));
  if (left.kind == VALUE_ERROR || (left.kind == VALUE_CONSTANT && left.integer == is_or)) return left;
  if (left.kind == VALUE_CONSTANT) return as_truth(lower, node->at, lower_condition(lower, node->right));
  Held right = hold_conditionally(lower, node->right, NO_HINT);
  if (right.value.kind == VALUE_ERROR) return ERROR_VALUE;
  IrExpr *second = truth(lower, settle(lower, right.value, NULL, NO_HINT));
  if (is_harmless(&right, second))
    return scalar_value(node->at, left.type, word_op(lower, is_or ? IR_OR : IR_AND, left.expr, second));
  IrExpr *result = emit_set(lower, NULL, left.expr);
  IrStmt *branch = emit(lower, IR_IF);
  branch->value = result;
  set_in_branch(lower, is_or ? &branch->otherwise : &branch->body, &right, result->temp, second);
  return scalar_value(node->at, left.type, result);
}

static bool has_effect(Node *node, void *data) {
  (void)data;
  return node->kind == NODE_CALL || node->kind == NODE_NEXT || node->kind == NODE_SUM;
}

// The arm that a constant rules out is not checked, but it still has a say in the type.
static Value choose_now(Lower *lower, Node *taken, Node *other, Hint hint) {
  Value value = lower_expression(lower, taken, hint);
  bool is_number = value.kind >= VALUE_CONSTANT && value.kind <= VALUE_PLACE && is_scalar(value.type);
  if (!is_number || lower->context.tentative || ast_find(other, has_effect, NULL)) return value;
  value = to_number(lower, value);
  lower->context.tentative = true;
  Value skipped = hold_conditionally(lower, other, hint).value;
  lower->context.tentative = false;
  if (skipped.kind == VALUE_ERROR) return value;
  const Type *type = common_type(value, skipped);
  if (value.kind != VALUE_CONSTANT) return convert_value(lower, value, type, false);
  value.real = constant_real(value);
  value.type = type;
  value.is_literal &= skipped.is_literal;
  return value;
}

static bool is_record(Value value) {
  return value.kind == VALUE_PLACE && value.type->kind == KIND_RECORD;
}

// An arm of `?:` is a struct if the other is one too, and otherwise a number.
static Held hold_arm(Lower *lower, Node *node, Hint hint, bool may_be_record) {
  Held held = {0};
  bool was = lower->context.conditional;
  IrBlock *outer = emit_into(lower, &held.before);
  lower->context.conditional = true;
  held.value = lower_expression(lower, node, hint);
  if (!may_be_record || !is_record(held.value)) held.value = to_number(lower, held.value);
  lower->context.conditional = was;
  emit_into(lower, outer);
  return held;
}

static void copy_in_branch(Lower *lower, IrBlock *branch, const Held *held, Value copy) {
  IrBlock *outer = emit_into(lower, branch);
  emit_block(lower, &held->before);
  assign_value(lower, copy, held->value);
  emit_into(lower, outer);
}

static Value choose_record(Lower *lower, Value condition, const Held *yes, const Held *no) {
  if (no->value.kind == VALUE_ERROR) return ERROR_VALUE;
  if (!is_record(no->value) || !type_same(yes->value.type, no->value.type))
    return lower_error(lower, no->value.at, "expected %s, as before the ':', but this is %s",
                       type_text(lower->arena, yes->value.type), value_text(lower, no->value));
  Value copy = new_local(lower, "choice", yes->value.type);
  IrExpr *test = truth(lower, condition);
  IrStmt *branch = emit(lower, IR_IF);
  branch->value = test;
  copy_in_branch(lower, &branch->body, yes, copy);
  copy_in_branch(lower, &branch->otherwise, no, copy);
  copy.is_read_only = true;
  return copy;
}

Value lower_choice(Lower *lower, Node *node, Hint hint) {
  Value condition = lower_condition(lower, node->condition);
  if (condition.kind == VALUE_ERROR) return condition;
  if (condition.kind == VALUE_CONSTANT)
    return constant_real(condition) != 0 ? choose_now(lower, node->left, node->right, hint)
                                         : choose_now(lower, node->right, node->left, hint);
  Held yes = hold_arm(lower, node->left, hint, true);
  Held no = hold_arm(lower, node->right, hint, is_record(yes.value) || yes.value.kind == VALUE_ERROR);
  if (is_record(yes.value)) return choose_record(lower, condition, &yes, &no);
  yes.value = settle(lower, yes.value, &no.value, hint);
  no.value = settle(lower, no.value, &yes.value, hint);
  if (yes.value.kind == VALUE_ERROR || no.value.kind == VALUE_ERROR) return ERROR_VALUE;
  Value shape = {.type = common_type(yes.value, no.value),
                 .is_literal = yes.value.is_literal && no.value.is_literal};
  const Type *type = literal_type(shape, hint);
  IrExpr *a = convert(lower, yes.value, type), *b = convert(lower, no.value, type),
         *test = truth(lower, condition);
  if (is_harmless(&yes, a) && is_harmless(&no, b))
    return scalar_value(node->at, type, ir_op(lower->program, IR_SELECT, type->scalar, a, b, test));
  IrTemp *result = ir_new_temp(lower->program, type->scalar, NULL);
  IrStmt *branch = emit(lower, IR_IF);
  branch->value = test;
  set_in_branch(lower, &branch->body, &yes, result, a);
  set_in_branch(lower, &branch->otherwise, &no, result, b);
  return scalar_value(node->at, type, ir_temp(lower->program, result));
}
