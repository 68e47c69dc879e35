// Initializers: lists in braces, as in C, and loops that compute a table.
#pragma once

#include "lower/context.h"

// A number may stand alone in braces.
AstNode *without_braces(AstNode *node);
// With `at_power_on`, constants go into the object's image.
void initialize(Lower *lower, Lowered place, AstNode *initializer, bool at_power_on);
// The outermost count that an initializer has values for, or NO_INDEX.
int64_t initializer_count(Lower *lower, AstNode *initializer, const Type *element);
