// Calls: finds or makes the copy of a function that suits this use.
#pragma once

#include "lower/context.h"

AstTest is_user_call;
Lowered lower_call(Lower *lower, AstNode *node, Hint hint);
