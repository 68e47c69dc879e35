// Adding statements to the block that is being built.
#pragma once

#include "lower/context.h"

IrExpr *word_constant(Lower *lower, int64_t value);
IrExpr *word_op(Lower *lower, IrOp op, IrExpr *a, IrExpr *b);
IrStmt *emit(Lower *lower, IrStmtKind kind);
void emit_block(Lower *lower, const IrBlock *block);
IrExpr *emit_set(Lower *lower, IrTemp *temp, IrExpr *value);
// Sends statements to `block`, and returns the block that took them before.
IrBlock *emit_into(Lower *lower, IrBlock *block);
