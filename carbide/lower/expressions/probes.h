// `print` and `assert`.
#pragma once

#include "lower/context.h"

Lowered lower_print(Lower *lower, AstNode *call, Hint hint);
Lowered lower_assert(Lower *lower, AstNode *call, Hint hint);
