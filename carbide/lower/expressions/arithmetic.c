// Arithmetic and comparisons, and which multiplications fuse.
//
// To *fuse* `a + b * c` is to compute it with one instruction, which rounds once. Rounding twice can give
// other bits, so for floats this is part of what a program means, and it is decided here, from the source's
// form, and never by an optimizer. An update such as `d <+- b * c` always fuses. A plain sum fuses only if
// `a`, `b` and `c` are each *simple*: a variable, an element, a member, a receive or a constant. So `y +
// u[i] * k` fuses, and `y + (u[i] + 1.) * k` does not.
//
// To make that choice, each side of a `+` or `-` is first lowered as a *pending product*: one factor, or
// two that are not yet multiplied.
#include "lower/expressions/arithmetic.h"

#include "lower/emit.h"
#include "lower/report.h"
#include "lower/values/constants.h"
#include "lower/values/order.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

static bool is_shift(AstOp op) {
  return op == AST_OP_SHIFT_LEFT || op == AST_OP_SHIFT_RIGHT;
}

static Lowered needs_integers(Lower *lower, Location at, AstOp op) {
  return lower_error(lower, CODE_TAKES_INTEGERS, at,
                     "'%s' takes integers, not floats; convert, or use bitcast", operator_text(op));
}

Lowered lower_unary(Lower *lower, Location at, AstOp op, Lowered operand, Hint hint) {
  operand = settle(lower, operand, NULL, hint);
  if (operand.kind == LOWERED_ERROR || op == AST_OP_ADD) return operand;
  const Type *type = operand.type;
  if (op == AST_OP_NOT) {
    Lowered zero = integer_constant(at, 0);
    zero.is_literal = true;
    return combine_deferred(lower, at, AST_OP_EQUAL, (Deferred){.value = operand}, (Deferred){.value = zero},
                            hint);
  }
  if (op == AST_OP_COMPLEMENT && is_float(type)) return needs_integers(lower, at, op);
  if (operand.kind == LOWERED_CONSTANT) return fold_unary(lower, at, op, operand);
  IrExpr *ones = op == AST_OP_COMPLEMENT ? ir_const(lower->program, type->scalar, -1) : NULL;
  IrOp ir = ones ? IR_XOR : op == AST_OP_ABS ? IR_ABS : IR_NEG;
  return scalar_value(at, type, ir_op(lower->program, ir, type->scalar, operand.expr, ones, NULL));
}

// ---- Two operands

// A count that is cut to the shifted value's width must not wrap back below it.
static IrExpr *shift_count(Lower *lower, Lowered count, const Type *type) {
  enum { PAST_ANY_WIDTH = 32 };
  if (count.kind == LOWERED_CONSTANT)
    return ir_const(lower->program, type->scalar,
                    (uint64_t)count.integer < PAST_ANY_WIDTH ? count.integer : PAST_ANY_WIDTH);
  if (count.type->words > type->words)
    count.expr = ir_op(lower->program, IR_MIN, TYPE_U32, ir_retype(lower->program, count.expr, TYPE_U32),
                       ir_const(lower->program, TYPE_U32, PAST_ANY_WIDTH), NULL);
  return convert(lower, count, type);
}

static const Type *shifted_type(Lowered a, Lowered count, Hint hint) {
  if (!a.is_literal) return a.type;
  return hint.type && !is_float(hint.type) && hint.type->words > count.type->words ? hint.type : count.type;
}

// A constant beside a value that only the run knows. A mask may wrap, and so may a negative step of an
// unsigned number. But where the sign decides the result, even a number as it was written must keep its own.
static Lowered as_operand(Lower *lower, AstOp op, Lowered value, const Type *type) {
  if (value.kind != LOWERED_CONSTANT) return value;
  bool is_equality = op == AST_OP_EQUAL || op == AST_OP_NOT_EQUAL;
  if (sign_decides(op)) {
    if (type->scalar == TYPE_I16) warn_if_wrapped(lower, value, "here");
    value.is_computed |= !value.is_wrapped;
  } else if (is_bitwise(op)) {
    value.is_computed = false;
    value.wrapped_at = (Location){0};
  } else if (value.integer < 0 && !is_equality) {
    value.is_computed = false;
  }
  return value;
}

static Lowered combine(Lower *lower, Location at, AstOp op, Lowered a, Lowered b, Hint hint) {
  static const IrOp ops[] = {
      [AST_OP_ADD] = IR_ADD,       [AST_OP_SUBTRACT] = IR_SUB,   [AST_OP_MULTIPLY] = IR_MUL,
      [AST_OP_DIVIDE] = IR_DIV,    [AST_OP_MIN] = IR_MIN,        [AST_OP_MAX] = IR_MAX,
      [AST_OP_REMAINDER] = IR_REM, [AST_OP_BIT_AND] = IR_AND,    [AST_OP_BIT_OR] = IR_OR,
      [AST_OP_BIT_XOR] = IR_XOR,   [AST_OP_SHIFT_LEFT] = IR_SHL, [AST_OP_SHIFT_RIGHT] = IR_SHR,
      [AST_OP_EQUAL] = IR_EQ,      [AST_OP_NOT_EQUAL] = IR_NE,   [AST_OP_LESS] = IR_LT,
      [AST_OP_LESS_EQUAL] = IR_LE, [AST_OP_GREATER] = IR_LT,     [AST_OP_GREATER_EQUAL] = IR_LE,
  };
  if (a.kind == LOWERED_ERROR || b.kind == LOWERED_ERROR) return ERROR_VALUE;
  bool floats = is_float(a.type) || is_float(b.type);
  if (floats && op >= AST_OP_REMAINDER && op <= AST_OP_SHIFT_RIGHT) return needs_integers(lower, at, op);
  if (!floats && (op == AST_OP_DIVIDE || op == AST_OP_REMAINDER)) {
    if (b.kind == LOWERED_CONSTANT && !b.integer)
      return lower_error(lower, CODE_DIVISION_BY_ZERO, at, "division by zero");
    lower->context.frame->may_stop |= b.kind != LOWERED_CONSTANT;
  }
  if (a.kind == LOWERED_CONSTANT && b.kind == LOWERED_CONSTANT) return fold_binary(lower, at, op, a, b);

  const Type *type = is_shift(op) ? shifted_type(a, b, hint) : common_type(a, b);
  IrExpr *x = convert(lower, as_operand(lower, op, a, type), type),
         *y = is_shift(op) ? shift_count(lower, b, type)
                           : convert(lower, as_operand(lower, op, b, type), type);
  if (op >= AST_OP_EQUAL) type = type_scalar(TYPE_I16);
  if (op < AST_OP_GREATER)
    return scalar_value(at, type, ir_op(lower->program, ops[op], type->scalar, x, y, NULL));
  if (are_ordered(lower, x, y)) x = frozen(lower, x);
  return scalar_value(at, type, word_op(lower, ops[op], y, x));
}

static void settle_pair(Lower *lower, Lowered *a, Lowered *b, Hint hint) {
  Lowered first = *a;
  *a = settle(lower, *a, b, hint);
  *b = settle(lower, *b, first.kind == LOWERED_RECEIVE && b->channel && b->channel->type ? NULL : a, hint);
}

Lowered combine_deferred(Lower *lower, Location at, AstOp op, Deferred left, Deferred right, Hint hint) {
  settle_pair(lower, &left.value, &right.value, hint);
  emit_deferred(lower, (Deferred *[]){&left, &right}, 2);
  return combine(lower, at, op, left.value, right.value, hint);
}

// ---- Products

static bool is_simple(const AstNode *node, Lowered value) {
  if (node->kind == AST_CAST || node->kind == AST_TAGGED)
    node = node->left->kind == AST_NEXT ? node->left : node;
  return value.kind == LOWERED_CONSTANT || node->kind == AST_NAME || node->kind == AST_INDEX ||
         node->kind == AST_MEMBER || node->kind == AST_NEXT;
}

PendingProduct lower_product(Lower *lower, AstNode *node, Hint hint) {
  bool multiplies = node->kind == AST_BINARY && node->op == AST_OP_MULTIPLY;
  PendingProduct product = {.count = multiplies ? 2 : 1, .at = node->at};
  Deferred *a = &product.factors[0], *b = &product.factors[1];
  *a = defer_number(lower, multiplies ? node->left : node, hint);
  product.is_simple = is_simple(multiplies ? node->left : node, a->value);
  if (!multiplies) return product;
  *b = defer_number(lower, node->right, hint);
  product.is_simple &= is_simple(node->right, b->value);
  settle_pair(lower, &a->value, &b->value, hint);
  if (a->value.kind == LOWERED_ERROR || b->value.kind == LOWERED_ERROR ||
      (a->value.kind == LOWERED_CONSTANT && b->value.kind == LOWERED_CONSTANT)) {
    a->value = combine(lower, node->at, node->op, a->value, b->value, hint);
    ir_append_block(lower->program, &a->before, &b->before);
    *b = (Deferred){0};
    product.count = 1;
  }
  return product;
}

Lowered product_shape(const PendingProduct *product) {
  if (product->count == 1) return product->factors[0].value;
  return scalar_value(product->at, common_type(product->factors[0].value, product->factors[1].value), NULL);
}

static Lowered multiply(Lower *lower, const PendingProduct *product) {
  if (product->count == 1) return product->factors[0].value;
  return combine(lower, product->at, AST_OP_MULTIPLY, product->factors[0].value, product->factors[1].value,
                 NO_HINT);
}

static void release_terms(Lower *lower, PendingProduct *left, PendingProduct *right, Hint hint) {
  Lowered a = product_shape(left), b = product_shape(right);
  settle_pair(lower, &a, &b, hint);
  if (left->count == 1) left->factors[0].value = a;
  if (right->count == 1) right->factors[0].value = b;
  emit_deferred(
      lower, (Deferred *[]){&left->factors[0], &left->factors[1], &right->factors[0], &right->factors[1]}, 4);
}

// An integer product wraps in its own type, so it fuses only where that is the sum's too.
static bool can_fuse(Lowered addend, const PendingProduct *product) {
  if (product->count == 1 || addend.kind == LOWERED_ERROR) return false;
  Lowered shape = product_shape(product);
  const Type *type = common_type(addend, shape);
  return is_float(shape.type) || (!is_float(type) && type->words == shape.type->words);
}

static Lowered fuse(Lower *lower, Location at, AstOp op, Lowered addend, const PendingProduct *product,
                    bool addend_is_last) {
  Lowered shape = product_shape(product);
  const Type *type = common_type(addend, shape);
  IrExpr *a = convert(lower, as_operand(lower, op, addend, type), type), *factors[2];
  for (int k = 0; k < 2; k++) {
    Lowered factor = as_operand(lower, AST_OP_MULTIPLY, product->factors[k].value, shape.type);
    factors[k] = convert(lower, convert_value(lower, factor, shape.type, false), type);
  }
  if (addend_is_last && (are_ordered(lower, a, factors[0]) || are_ordered(lower, a, factors[1]))) {
    factors[0] = frozen(lower, factors[0]);
    factors[1] = frozen(lower, factors[1]);
  }
  return scalar_value(
      at, type,
      ir_op(lower->program, op == AST_OP_ADD ? IR_MAC : IR_MSC, type->scalar, a, factors[0], factors[1]));
}

Lowered accumulate(Lower *lower, AstOp op, Deferred total, PendingProduct product, Hint hint) {
  PendingProduct left = {.factors = {total}, .count = 1};
  release_terms(lower, &left, &product, hint);
  Lowered addend = left.factors[0].value;
  if (can_fuse(addend, &product)) return fuse(lower, product.at, op, addend, &product, false);
  return combine(lower, product.at, op, addend, multiply(lower, &product), hint);
}

static bool is_fused_form(const PendingProduct *addend, const PendingProduct *product) {
  return addend->count == 1 && addend->is_simple && product->is_simple &&
         can_fuse(addend->factors[0].value, product) && is_float(product_shape(product).type);
}

static Lowered lower_addition(Lower *lower, AstNode *node, Hint hint) {
  PendingProduct left = lower_product(lower, node->left, hint),
                 right = lower_product(lower, node->right, hint);
  release_terms(lower, &left, &right, hint);
  if (is_fused_form(&left, &right))
    return fuse(lower, node->at, node->op, left.factors[0].value, &right, false);
  if (node->op == AST_OP_ADD && is_fused_form(&right, &left))
    return fuse(lower, node->at, node->op, right.factors[0].value, &left, true);
  Lowered first = multiply(lower, &left);
  return combine(lower, node->at, node->op, first, multiply(lower, &right), hint);
}

Lowered lower_binary(Lower *lower, AstNode *node, Hint hint) {
  if (node->op == AST_OP_ADD || node->op == AST_OP_SUBTRACT) return lower_addition(lower, node, hint);
  // What a comparison is stored in says little about what it compares.
  if (node->op >= AST_OP_EQUAL) hint.is_weak = true;
  Deferred left = defer_number(lower, node->left, hint);
  return combine_deferred(lower, node->at, node->op, left, defer_number(lower, node->right, hint), hint);
}
