// Arithmetic and comparisons: the operands' common type, and which multiplies fuse with an addition.
#pragma once

#include "lower/values/order.h"

Lowered lower_unary(Lower *lower, Location at, AstOp op, Lowered operand, Hint hint);
Lowered lower_binary(Lower *lower, AstNode *node, Hint hint);
Lowered combine_deferred(Lower *lower, Location at, AstOp op, Deferred left, Deferred right, Hint hint);

// One factor, or a product that is not yet multiplied, so that it may fuse with an addition.
typedef struct PendingProduct {
  Deferred factors[2];
  int count;
  bool is_simple; // each factor is a variable, an element, a member, a receive or a constant
  Location at;
} PendingProduct;

PendingProduct lower_product(Lower *lower, AstNode *node, Hint hint);
// A value of the product's type; only a lone factor's is usable.
Lowered product_shape(const PendingProduct *product);
// `total + product` or `total - product`, rounded once.
Lowered accumulate(Lower *lower, AstOp op, Deferred total, PendingProduct product, Hint hint);
