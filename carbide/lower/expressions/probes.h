// `print` and `assert`. The simulator evaluates their arguments outside the program, so each must become one
// expression with no effect: calls are inlined here, and branches become selects.
#pragma once

#include "lower/context.h"

Lowered lower_print(Lower *lower, AstNode *call, Hint hint);
Lowered lower_assert(Lower *lower, AstNode *call, Hint hint);
