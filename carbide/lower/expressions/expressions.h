// Expressions, by kind: names, literals and casts are here, and the rest is handed on.
#pragma once

#include "lower/context.h"

Lowered lower_expression(Lower *lower, AstNode *node, Hint hint);
Lowered lower_number(Lower *lower, AstNode *node, Hint hint);
