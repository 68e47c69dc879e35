// The built-in functions.
#pragma once

#include "lower/context.h"

Lowered lower_builtin(Lower *lower, const char *name, AstNode *call, Hint hint);
// Whether such a call of a built-in gives a value.
bool may_send_builtin(const char *name, size_t count);
