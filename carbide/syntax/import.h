// Source text to a syntax tree.
#pragma once

#include "syntax/ast.h"

// The kernel as an AST_BLOCK, with the files that it imports inside. NULL after an error.
AstNode *parse_kernel(Unit *unit, const Source *source);
// The same, but after syntax errors it gives the tree of the repaired text, if there is one. A name that a
// repair has put in is empty.
AstNode *parse_kernel_repairing(Unit *unit, const Source *source);
