// Views: `a.slice(from, to)` and its kin give the same words another shape, and copy nothing.
#pragma once

#include "lower/context.h"

Lowered lower_view(Lower *lower, AstNode *call);
