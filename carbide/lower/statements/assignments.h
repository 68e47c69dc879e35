// Assignments to variables, elements, streams and `.base`.
#pragma once

#include "lower/context.h"

void lower_assignment(Lower *lower, AstNode *node);
// What `d <+- e` or its kin makes of the value that `d` has.
Lowered updated_value(Lower *lower, AstNode *assignment, Lowered current);
