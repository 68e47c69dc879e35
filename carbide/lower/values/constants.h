// Constant expressions: computed in 64-bit integers or doubles, and converted once.
#pragma once

#include "lower/context.h"

Lowered integer_constant(Location at, int64_t integer);
double constant_real(Lowered constant);
// The bits as `type`. What does not fit is an error, unless it is a cast, which wraps or saturates.
uint32_t constant_bits(Lower *lower, Lowered constant, const Type *type, bool is_cast);
Lowered constant_from_bits(Lower *lower, Location at, const Type *type, uint32_t bits);
bool is_bitwise(AstOp op);
// Whether the result depends on which sign an operand's bits are read with.
bool sign_decides(AstOp op);
Lowered fold_binary(Lower *lower, Location at, AstOp op, Lowered a, Lowered b);
Lowered fold_unary(Lower *lower, Location at, AstOp op, Lowered a);
// Warns where the sign of a named `xp` matters, if it is negative only because it was given past 32767.
void warn_if_wrapped(Lower *lower, Lowered constant, const char *where);
// `what` names the thing in an error. False after one.
bool constant_integer(Lower *lower, AstNode *node, const char *what, int64_t *integer);
