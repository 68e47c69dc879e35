// What a function returns, and how the caller gets it.
#pragma once

#include "lower/context.h"

void lower_return(Lower *lower, AstNode *node);
// Undeclared, the result's type is the common type of all that is returned.
void finish_returns(Lower *lower, LowerFrame *frame);
Lowered call_result(Lower *lower, const LowerFrame *callee, IrStmt *call, Location at);
