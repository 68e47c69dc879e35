// Declarations of variables, constants, typedefs and views, and where each variable is kept.
#pragma once

#include "lower/context.h"

void declare(Lower *lower, AstNode *node);
void lower_declaration(Lower *lower, AstNode *node);
Lowered new_local(Lower *lower, const char *name, const Type *type);
// Binds a scalar variable that starts as `temp`.
void bind_scalar(Lower *lower, AstNode *declarator, const Type *type, IrTemp *temp);
void bind_place(Lower *lower, AstNode *declarator, Lowered place);
