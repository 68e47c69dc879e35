// `await (condition);`
#pragma once

#include "lower/context.h"

Lowered lower_await(Lower *lower, AstNode *call, Hint hint);
