// `address`, `bank` and `align`: where a variable lies, and which variables share their words.
#pragma once

#include "lower/context.h"

// Applies `address`, `bank` and `align`. Returns an address that is known only at run time, or NULL.
IrExpr *place_object(Lower *lower, AstNode *declarator, IrObject *object);
void finish_objects(Lower *lower);
