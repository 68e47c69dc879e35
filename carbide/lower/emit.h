// Adding statements to the block that is being built.
#pragma once

#include "lower/context.h"

IrExpr *word_constant(Lower *lower, int64_t value);
IrExpr *word_op(Lower *lower, IrOp op, IrExpr *a, IrExpr *b);
// Whether a wait that is emitted here lets other tasks run.
bool waits_give_way(const Lower *lower);
IrStmt *emit(Lower *lower, IrStmtKind kind);
void emit_block(Lower *lower, const IrBlock *block);
IrExpr *emit_set(Lower *lower, IrTemp *temp, IrExpr *value);
// Sends statements to `block`, and returns the block that took them before.
IrBlock *emit_into(Lower *lower, IrBlock *block);
