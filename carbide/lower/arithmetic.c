// Arithmetic and comparisons: the operands' common type, and which multiplies fuse with an addition.
#include "lower/parts.h"

static bool is_shift(Operator op) {
  return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

static Value needs_integers(Lower *lower, Location at, Operator op) {
  return lower_error(lower, at, "'%s' takes integers, not floats; convert, or use bitcast",
                     operator_text(op));
}

Value lower_unary(Lower *lower, Location at, Operator op, Value operand, Hint hint) {
  operand = settle(lower, operand, NULL, hint);
  if (operand.kind == VALUE_ERROR || op == OPERATOR_ADD) return operand;
  const Type *type = operand.type;
  if (op == OPERATOR_NOT) {
    Value zero = integer_constant(at, 0);
    zero.is_literal = true;
    return combine_held(lower, at, OPERATOR_EQUAL, (Held){.value = operand}, (Held){.value = zero}, hint);
  }
  if (op == OPERATOR_COMPLEMENT && is_float(type)) return needs_integers(lower, at, op);
  if (operand.kind == VALUE_CONSTANT) return fold_unary(lower, at, op, operand);
  IrExpr *ones = op == OPERATOR_COMPLEMENT ? ir_const(lower->program, type->scalar, -1) : NULL;
  IrOp ir = ones ? IR_XOR : op == OPERATOR_ABS ? IR_ABS : IR_NEG;
  return scalar_value(at, type, ir_op(lower->program, ir, type->scalar, operand.expr, ones, NULL));
}

// ---- Two operands

// A count that is cut to the shifted value's width must not wrap back below it.
static IrExpr *shift_count(Lower *lower, Value count, const Type *type) {
  enum { PAST_ANY_WIDTH = 32 };
  if (count.kind == VALUE_CONSTANT)
    return ir_const(lower->program, type->scalar,
                    (uint64_t)count.integer < PAST_ANY_WIDTH ? count.integer : PAST_ANY_WIDTH);
  if (count.type->words > type->words)
    count.expr = ir_op(lower->program, IR_MIN, TYPE_U32, ir_retype(lower->program, count.expr, TYPE_U32),
                       ir_const(lower->program, TYPE_U32, PAST_ANY_WIDTH), NULL);
  return convert(lower, count, type);
}

static const Type *shifted_type(Value a, Value count, Hint hint) {
  if (!a.is_literal) return a.type;
  return hint.type && !is_float(hint.type) && hint.type->words > count.type->words ? hint.type : count.type;
}

static Value combine(Lower *lower, Location at, Operator op, Value a, Value b, Hint hint) {
  static const IrOp ops[] = {
      [OPERATOR_ADD] = IR_ADD,       [OPERATOR_SUBTRACT] = IR_SUB,   [OPERATOR_MULTIPLY] = IR_MUL,
      [OPERATOR_DIVIDE] = IR_DIV,    [OPERATOR_MIN] = IR_MIN,        [OPERATOR_MAX] = IR_MAX,
      [OPERATOR_REMAINDER] = IR_REM, [OPERATOR_BIT_AND] = IR_AND,    [OPERATOR_BIT_OR] = IR_OR,
      [OPERATOR_BIT_XOR] = IR_XOR,   [OPERATOR_SHIFT_LEFT] = IR_SHL, [OPERATOR_SHIFT_RIGHT] = IR_SHR,
      [OPERATOR_EQUAL] = IR_EQ,      [OPERATOR_NOT_EQUAL] = IR_NE,   [OPERATOR_LESS] = IR_LT,
      [OPERATOR_LESS_EQUAL] = IR_LE, [OPERATOR_GREATER] = IR_LT,     [OPERATOR_GREATER_EQUAL] = IR_LE,
  };
  if (a.kind == VALUE_ERROR || b.kind == VALUE_ERROR) return ERROR_VALUE;
  bool floats = is_float(a.type) || is_float(b.type);
  if (floats && op >= OPERATOR_REMAINDER && op <= OPERATOR_SHIFT_RIGHT) return needs_integers(lower, at, op);
  if (!floats && (op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER)) {
    if (b.kind == VALUE_CONSTANT && !b.integer) return lower_error(lower, at, "division by zero");
    lower->context.frame->may_stop |= b.kind != VALUE_CONSTANT;
  }
  if (a.kind == VALUE_CONSTANT && b.kind == VALUE_CONSTANT) return fold_binary(lower, at, op, a, b);

  const Type *type = is_shift(op) ? shifted_type(a, b, hint) : common_type(a, b);
  IrExpr *x = convert(lower, a, type),
         *y = is_shift(op) ? shift_count(lower, b, type) : convert(lower, b, type);
  if (op >= OPERATOR_EQUAL) type = type_scalar(TYPE_I16);
  if (op < OPERATOR_GREATER)
    return scalar_value(at, type, ir_op(lower->program, ops[op], type->scalar, x, y, NULL));
  if (are_ordered(lower, x, y)) x = frozen(lower, x);
  return scalar_value(at, type, word_op(lower, ops[op], y, x));
}

static void settle_pair(Lower *lower, Value *a, Value *b, Hint hint) {
  Value first = *a;
  *a = settle(lower, *a, b, hint);
  *b = settle(lower, *b, first.kind == VALUE_RECEIVE && b->channel && b->channel->type ? NULL : a, hint);
}

Value combine_held(Lower *lower, Location at, Operator op, Held left, Held right, Hint hint) {
  settle_pair(lower, &left.value, &right.value, hint);
  release(lower, (Held *[]){&left, &right}, 2);
  return combine(lower, at, op, left.value, right.value, hint);
}

// ---- Products

static bool is_simple(const Node *node, Value value) {
  if (node->kind == NODE_CAST || node->kind == NODE_TAGGED)
    node = node->left->kind == NODE_NEXT ? node->left : node;
  return value.kind == VALUE_CONSTANT || node->kind == NODE_NAME || node->kind == NODE_INDEX ||
         node->kind == NODE_MEMBER || node->kind == NODE_NEXT;
}

Product lower_product(Lower *lower, Node *node, Hint hint) {
  bool multiplies = node->kind == NODE_BINARY && node->op == OPERATOR_MULTIPLY;
  Product product = {.count = multiplies ? 2 : 1, .at = node->at};
  Held *a = &product.factors[0], *b = &product.factors[1];
  *a = hold_number(lower, multiplies ? node->left : node, hint);
  product.is_simple = is_simple(multiplies ? node->left : node, a->value);
  if (!multiplies) return product;
  *b = hold_number(lower, node->right, hint);
  product.is_simple &= is_simple(node->right, b->value);
  settle_pair(lower, &a->value, &b->value, hint);
  if (a->value.kind == VALUE_ERROR || b->value.kind == VALUE_ERROR ||
      (a->value.kind == VALUE_CONSTANT && b->value.kind == VALUE_CONSTANT)) {
    a->value = combine(lower, node->at, node->op, a->value, b->value, hint);
    ir_append_block(lower->program, &a->before, &b->before);
    *b = (Held){0};
    product.count = 1;
  }
  return product;
}

Value product_shape(const Product *product) {
  if (product->count == 1) return product->factors[0].value;
  return scalar_value(product->at, common_type(product->factors[0].value, product->factors[1].value), NULL);
}

static Value multiply(Lower *lower, const Product *product) {
  if (product->count == 1) return product->factors[0].value;
  return combine(lower, product->at, OPERATOR_MULTIPLY, product->factors[0].value, product->factors[1].value,
                 NO_HINT);
}

static void release_terms(Lower *lower, Product *left, Product *right, Hint hint) {
  Value a = product_shape(left), b = product_shape(right);
  settle_pair(lower, &a, &b, hint);
  if (left->count == 1) left->factors[0].value = a;
  if (right->count == 1) right->factors[0].value = b;
  release(lower, (Held *[]){&left->factors[0], &left->factors[1], &right->factors[0], &right->factors[1]}, 4);
}

// An integer product wraps in its own type, so it fuses only where that is the sum's too.
static bool can_fuse(Value addend, const Product *product) {
  if (product->count == 1 || addend.kind == VALUE_ERROR) return false;
  Value shape = product_shape(product);
  const Type *type = common_type(addend, shape);
  return is_float(shape.type) || (!is_float(type) && type->words == shape.type->words);
}

static Value fuse(Lower *lower, Location at, Operator op, Value addend, const Product *product,
                  bool addend_is_last) {
  Value shape = product_shape(product);
  const Type *type = common_type(addend, shape);
  IrExpr *a = convert(lower, addend, type), *factors[2];
  for (int k = 0; k < 2; k++)
    factors[k] = convert(lower, convert_value(lower, product->factors[k].value, shape.type, false), type);
  if (addend_is_last && (are_ordered(lower, a, factors[0]) || are_ordered(lower, a, factors[1]))) {
    factors[0] = frozen(lower, factors[0]);
    factors[1] = frozen(lower, factors[1]);
  }
  return scalar_value(
      at, type,
      ir_op(lower->program, op == OPERATOR_ADD ? IR_MAC : IR_MSC, type->scalar, a, factors[0], factors[1]));
}

Value accumulate(Lower *lower, Operator op, Held total, Product product, Hint hint) {
  Product left = {.factors = {total}, .count = 1};
  release_terms(lower, &left, &product, hint);
  Value addend = left.factors[0].value;
  if (can_fuse(addend, &product)) return fuse(lower, product.at, op, addend, &product, false);
  return combine(lower, product.at, op, addend, multiply(lower, &product), hint);
}

static bool is_fused_form(const Product *addend, const Product *product) {
  return addend->count == 1 && addend->is_simple && product->is_simple &&
         can_fuse(addend->factors[0].value, product) && is_float(product_shape(product).type);
}

static Value lower_addition(Lower *lower, Node *node, Hint hint) {
  Product left = lower_product(lower, node->left, hint), right = lower_product(lower, node->right, hint);
  release_terms(lower, &left, &right, hint);
  if (is_fused_form(&left, &right))
    return fuse(lower, node->at, node->op, left.factors[0].value, &right, false);
  if (node->op == OPERATOR_ADD && is_fused_form(&right, &left))
    return fuse(lower, node->at, node->op, right.factors[0].value, &left, true);
  Value first = multiply(lower, &left);
  return combine(lower, node->at, node->op, first, multiply(lower, &right), hint);
}

Value lower_binary(Lower *lower, Node *node, Hint hint) {
  if (node->op == OPERATOR_ADD || node->op == OPERATOR_SUBTRACT) return lower_addition(lower, node, hint);
  // What a comparison is stored in says little about what it compares.
  if (node->op >= OPERATOR_EQUAL) hint.is_weak = true;
  Held left = hold_number(lower, node->left, hint);
  return combine_held(lower, node->at, node->op, left, hold_number(lower, node->right, hint), hint);
}
