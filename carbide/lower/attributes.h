// Applying an attribute or a pragma to the statements that follow.
#pragma once

#include "lower/context.h"

void apply_attribute(Lower *lower, AstNode *attribute, bool is_default);
