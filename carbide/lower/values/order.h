// Keeping the order in which operands are computed.
#pragma once

#include "lower/context.h"

// A value whose statements are held back, so that the operands before it can be saved first.
typedef struct Deferred {
  Lowered value;
  IrBlock before;
} Deferred;

// `stable` outlasts a call, and `frozen` any statement.
IrExpr *stable(Lower *lower, IrExpr *expr);
IrExpr *frozen(Lower *lower, IrExpr *expr);
typedef IrExpr *ExprMap(Lower *lower, IrExpr *expr, void *data);
// Replaces each part of a value that is computed at run time.
Lowered map_computed(Lower *lower, Lowered value, ExprMap *map, void *data);
Lowered freeze_value(Lower *lower, Lowered value);
Deferred defer_number(Lower *lower, AstNode *node, Hint hint);
// Emits the statements of each, keeping the order from left to right.
void emit_deferred(Lower *lower, Deferred *const *deferred, size_t count);
// Whether two expressions may not be evaluated in the other order.
bool are_ordered(Lower *lower, IrExpr *a, IrExpr *b);
