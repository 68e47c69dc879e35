// Source text to a syntax tree.
#pragma once

#include "syntax/ast.h"

// The kernel as an AST_BLOCK, with the files that it imports inside. NULL after an error.
AstNode *parse_kernel(Unit *unit, const Source *source);
