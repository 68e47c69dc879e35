// Conditions, and the operators that evaluate only some of their operands: `&&`, `||` and `?:`.
#pragma once

#include "lower/context.h"

Lowered lower_logical(Lower *lower, AstNode *node);
Lowered lower_choice(Lower *lower, AstNode *node, Hint hint);
// A constant or a scalar.
Lowered lower_condition(Lower *lower, AstNode *node);
