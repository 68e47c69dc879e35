// Source text to a syntax tree.
#pragma once

#include "syntax/ast.h"

// The kernel as an AST_BLOCK, with the files that it imports inside. NULL after an error, unless the options
// take repairs and there are some. A name that a repair has put in is empty.
AstNode *parse_kernel(Unit *unit, const Source *source);
// By index, and NULL past the last. The names of types are not among them.
const char *tungsten_keyword(size_t index);
