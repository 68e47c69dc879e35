// Runs pure functions in the compiler.
#pragma once

#include "lower/values/order.h"

// Runs the deferred statements, if they touch only their own variables, and leaves only a constant.
// `first_object` is the count of objects before it was lowered.
bool evaluate_deferred(Lower *lower, Deferred *deferred, size_t first_object);
// The same where the run could do it as well. So it gives up early, and wherever the run might round
// otherwise.
bool evaluate_condition(Lower *lower, Deferred *deferred);
// Lowers a number as `type`, if one is given, and makes it a constant if the compiler can compute it.
Deferred lower_computed(Lower *lower, AstNode *node, const Type *type);
// The same, but a constant is not yet narrowed to `type`.
Deferred lower_exact(Lower *lower, AstNode *node, const Type *type);
// For `portable`: a place that needs a constant has been given one.
void note_computed(Lower *lower, AstNode *node);
void report_not_constant(Lower *lower, Location at, const char *what);
