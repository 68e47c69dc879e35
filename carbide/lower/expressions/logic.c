// `&&`, `||` and `?:` evaluate only some of their operands. A constant condition decides at once. Otherwise
// an operand that is small, and can neither receive nor fault, is computed anyway, so that there is no
// branch: `x < 0. ? 0. : x` is one select. Any other operand goes under an `if`.
//
// A condition that calls functions is *computed* if the compiler can run them, and then it decides at once
// too. But a call's result is no constant expression, so what is made of it is still typed and wrapped as a
// value of the run is.
#include "lower/expressions/logic.h"

#include "lower/calls/calls.h"
#include "lower/declarations/declarations.h"
#include "lower/emit.h"
#include "lower/expressions/expressions.h"
#include "lower/report.h"
#include "lower/values/aggregates.h"
#include "lower/values/constants.h"
#include "lower/values/evaluate.h"
#include "lower/values/order.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

static Lowered computed_truth(Lower *lower, Location at, bool holds) {
  Lowered value = scalar_value(at, type_scalar(TYPE_I16), word_constant(lower, holds));
  value.is_computed = true;
  return value;
}

static bool is_computed(Lowered test) {
  return test.kind == LOWERED_SCALAR && test.is_computed;
}

static Lowered lower_test(Lower *lower, AstNode *node) {
  Deferred test = defer_number(lower, node, NO_HINT);
  test.value = settle(lower, test.value, NULL, NO_HINT);
  bool may_be_known = test.value.kind == LOWERED_SCALAR && !(test.value.expr->traits & TRAITS_ORDERED);
  if (may_be_known && (test.before.count || test.value.expr->kind == EXPR_CONST) &&
      ast_find(node, is_user_call, NULL) && evaluate_condition(lower, &test))
    return computed_truth(lower, node->at, truth(lower, test.value)->bits);
  emit_block(lower, &test.before);
  return test.value;
}

Lowered lower_condition(Lower *lower, AstNode *node) {
  Lowered test = lower_test(lower, node);
  return is_computed(test) ? integer_constant(test.at, test.expr->bits) : test;
}

static Deferred defer_conditionally(Lower *lower, AstNode *node, Hint hint) {
  bool was = lower->context.conditional;
  lower->context.conditional = true;
  Deferred deferred = defer_number(lower, node, hint);
  lower->context.conditional = was;
  return deferred;
}

// Whether it may as well be evaluated when the source would skip it.
static bool is_harmless(const Deferred *deferred, const IrExpr *expr) {
  enum { CHEAPER_THAN_A_BRANCH = 12 };
  return !deferred->before.count && !(expr->traits & TRAITS_OBSERVABLE) &&
         expr->size <= CHEAPER_THAN_A_BRANCH;
}

static void set_in_branch(Lower *lower, IrBlock *branch, const Deferred *deferred, IrTemp *temp,
                          IrExpr *value) {
  IrBlock *outer = emit_into(lower, branch);
  emit_block(lower, &deferred->before);
  emit_set(lower, temp, value);
  emit_into(lower, outer);
}

static Lowered as_truth(Lower *lower, Location at, Lowered value) {
  if (value.kind == LOWERED_CONSTANT) return integer_constant(at, constant_real(value) != 0);
  return value.kind == LOWERED_ERROR ? value : scalar_value(at, type_scalar(TYPE_I16), truth(lower, value));
}

Lowered lower_logical(Lower *lower, AstNode *node) {
  bool is_or = node->op == AST_OP_OR;
  Lowered left = lower_test(lower, node->left);
  if (is_computed(left) && left.expr->bits == is_or) return left;
  if (is_computed(left))
    return scalar_value(node->at, left.type, truth(lower, lower_test(lower, node->right)));
  left = as_truth(lower, node->at, left);
  if (left.kind == LOWERED_ERROR || (left.kind == LOWERED_CONSTANT && left.integer == is_or)) return left;
  if (left.kind == LOWERED_CONSTANT) return as_truth(lower, node->at, lower_test(lower, node->right));
  Deferred right = defer_conditionally(lower, node->right, NO_HINT);
  if (right.value.kind == LOWERED_ERROR) return ERROR_VALUE;
  IrExpr *second = truth(lower, settle(lower, right.value, NULL, NO_HINT));
  if (is_harmless(&right, second))
    return scalar_value(node->at, left.type, word_op(lower, is_or ? IR_OR : IR_AND, left.expr, second));
  IrExpr *result = emit_set(lower, NULL, left.expr);
  IrStmt *branch = emit(lower, IR_IF);
  branch->value = result;
  set_in_branch(lower, is_or ? &branch->otherwise : &branch->body, &right, result->temp, second);
  return scalar_value(node->at, left.type, result);
}

static bool has_effect(AstNode *node, void *data) {
  (void)data;
  return node->kind == AST_CALL || node->kind == AST_NEXT || node->kind == AST_SUM;
}

// The arm that a constant rules out is not checked, but it still has a say in the type.
static Lowered choose_now(Lower *lower, AstNode *taken, AstNode *other, Hint hint) {
  Lowered value = lower_expression(lower, taken, hint);
  bool is_number = value.kind >= LOWERED_CONSTANT && value.kind <= LOWERED_PLACE && is_scalar(value.type);
  if (!is_number || lower->context.tentative || ast_find(other, has_effect, NULL)) return value;
  value = to_number(lower, value);
  lower->context.tentative = true;
  Lowered skipped = defer_conditionally(lower, other, hint).value;
  lower->context.tentative = false;
  if (skipped.kind == LOWERED_ERROR) return value;
  const Type *type = common_type(value, skipped);
  if (value.kind != LOWERED_CONSTANT) return convert_value(lower, value, type, false);
  value.real = constant_real(value);
  value.type = type;
  value.is_literal &= skipped.is_literal;
  return value;
}

static bool is_record(Lowered value) {
  return value.kind == LOWERED_PLACE && value.type->kind == KIND_RECORD;
}

// An arm of `?:` is a struct if the other is one too, and otherwise a number.
static Deferred defer_arm(Lower *lower, AstNode *node, Hint hint, bool may_be_record) {
  Deferred deferred = {0};
  bool was = lower->context.conditional;
  IrBlock *outer = emit_into(lower, &deferred.before);
  lower->context.conditional = true;
  deferred.value = lower_expression(lower, node, hint);
  if (!may_be_record || !is_record(deferred.value)) deferred.value = to_number(lower, deferred.value);
  lower->context.conditional = was;
  emit_into(lower, outer);
  return deferred;
}

static void copy_in_branch(Lower *lower, IrBlock *branch, const Deferred *deferred, Lowered copy) {
  IrBlock *outer = emit_into(lower, branch);
  emit_block(lower, &deferred->before);
  assign_value(lower, copy, deferred->value);
  emit_into(lower, outer);
}

static Lowered choose_record(Lower *lower, Lowered condition, const Deferred *yes, const Deferred *no) {
  if (no->value.kind == LOWERED_ERROR) return ERROR_VALUE;
  if (!is_record(no->value) || !type_same(yes->value.type, no->value.type))
    return lower_error_about(lower, CODE_WRONG_KIND, "struct", no->value.at,
                             "expected %s, as before the ':', but this is %s",
                             type_text(lower->arena, yes->value.type), describe_value(lower, no->value));
  Lowered copy = new_local(lower, "choice", yes->value.type);
  IrExpr *test = truth(lower, condition);
  IrStmt *branch = emit(lower, IR_IF);
  branch->value = test;
  copy_in_branch(lower, &branch->body, yes, copy);
  copy_in_branch(lower, &branch->otherwise, no, copy);
  copy.is_read_only = true;
  return copy;
}

// Gives each arm that is a receive its type, and returns that of the whole. NULL after an error.
static const Type *type_of_arms(Lower *lower, Lowered *yes, Lowered *no, Hint hint,
                                const Lowered *ruled_out) {
  bool was = lower->context.tentative;
  lower->context.tentative = was || yes == ruled_out;
  *yes = settle(lower, *yes, no, hint);
  lower->context.tentative = was || no == ruled_out;
  *no = settle(lower, *no, yes, hint);
  lower->context.tentative = was;
  if (yes->kind == LOWERED_ERROR || no->kind == LOWERED_ERROR) return NULL;
  return literal_type(
      (Lowered){.type = common_type(*yes, *no), .is_literal = yes->is_literal && no->is_literal}, hint);
}

static bool needs_lowering(AstNode *node, void *data) {
  return is_user_call(node, data) || node->kind == AST_SUM;
}

// The arm that is ruled out is looked at only for its type.
static Lowered choose_computed(Lower *lower, AstNode *node, bool holds, Hint hint) {
  Lowered taken = lower_expression(lower, holds ? node->left : node->right, hint);
  if (is_record(taken)) {
    Lowered copy = new_local(lower, "choice", taken.type);
    assign_value(lower, copy, taken);
    copy.is_read_only = true;
    return copy;
  }
  taken = to_number(lower, taken);
  bool was = lower->context.tentative;
  lower->context.tentative = true;
  Lowered skipped = defer_conditionally(lower, holds ? node->right : node->left, hint).value;
  lower->context.tentative = was;
  if (skipped.kind == LOWERED_ERROR) skipped = taken;
  const Type *type =
      type_of_arms(lower, holds ? &taken : &skipped, holds ? &skipped : &taken, hint, &skipped);
  return type ? scalar_value(node->at, type, convert(lower, taken, type)) : ERROR_VALUE;
}

Lowered lower_choice(Lower *lower, AstNode *node, Hint hint) {
  Lowered condition = lower_test(lower, node->condition);
  if (is_computed(condition) &&
      !ast_find(condition.expr->bits ? node->right : node->left, needs_lowering, NULL))
    return choose_computed(lower, node, condition.expr->bits, hint);
  if (condition.kind == LOWERED_ERROR) return condition;
  if (condition.kind == LOWERED_CONSTANT)
    return constant_real(condition) != 0 ? choose_now(lower, node->left, node->right, hint)
                                         : choose_now(lower, node->right, node->left, hint);
  Deferred yes = defer_arm(lower, node->left, hint, true);
  Deferred no = defer_arm(lower, node->right, hint, is_record(yes.value) || yes.value.kind == LOWERED_ERROR);
  if (is_record(yes.value)) return choose_record(lower, condition, &yes, &no);
  const Type *type = type_of_arms(lower, &yes.value, &no.value, hint, NULL);
  if (!type) return ERROR_VALUE;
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
