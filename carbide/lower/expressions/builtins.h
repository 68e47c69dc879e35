// The built-in functions.
#pragma once

#include "lower/context.h"

Lowered lower_builtin(Lower *lower, const TungstenBuiltin *builtin, AstNode *call, Hint hint);
// Whether such a call of a built-in gives a value.
bool may_send_builtin(const TungstenBuiltin *builtin, size_t count);
